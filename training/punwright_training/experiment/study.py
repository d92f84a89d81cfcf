"""Cross-validation with each strategy's variants added to the training folds alone."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from punwright.client import Client
from punwright.client.steps import checked
from punwright.errors import InvalidInput
from punwright.pipelines.augment import services_for
from punwright.schemas.augment import AugmentOptions, StrategyName
from punwright_classify.verdict import read_verdicts
from punwright_training.cells import Cells
from punwright_training.datasets import read_pun_examples, read_texts
from punwright_training.examples import PunExample
from punwright_training.experiment.report import Fold, write_report
from punwright_training.fingerprint import fingerprint
from punwright_training.metrics import pun_scores
from punwright_training.options import TrainOptions
from punwright_training.pun import PaperTask
from punwright_training.splits import Lookalikes, folds, without
from punwright_training.trainer import Trainer


@dataclass(frozen=True)
class Design:
    tests: Sequence[Path]
    sample: int | None
    folds: int
    variants: int
    variant_seed: int | None
    strategies: Sequence[str] = get_args(StrategyName)


class Study:
    def __init__(self, options: TrainOptions, design: Design) -> None:
        self._options, self._design = options, design
        checked(AugmentOptions, strategies=design.strategies)
        columns, seed = options.columns, options.recipe.seed
        self._tests = {path.name: read_pun_examples(path, columns) for path in design.tests}
        given = [example for path in options.files for example in read_pun_examples(path, columns)]
        allowed = without(given, Lookalikes(read_texts([*options.exclude, *design.tests], columns)))
        if len({example.is_pun for example in allowed}) < 2:
            raise InvalidInput("the rows that are not held out must have both puns and non-puns")
        self._examples = _balanced(allowed, design.sample, seed) if design.sample else allowed
        self._folds = folds(self._examples, design.folds, seed)
        # Variants serve any recipe, so they are kept apart from the scores.
        sources = fingerprint(self._examples, design.variants, design.variant_seed)
        self._variant_cells = Cells(options.out, sources)
        self._cells = Cells(
            options.out, fingerprint(sources, self._folds, self._tests, options.recipe)
        )
        self._variants: dict[str, dict[str, dict[str, list[str]]]] = {}

    def augment(self, connect: Callable[[Sequence[str]], AbstractContextManager[Client]]) -> None:
        """A text's variants depend on that text alone, so they are made once for all folds."""
        with ExitStack() as stack:
            client = None
            for strategy in self._design.strategies:
                if (made := self._variant_cells.get(f"Variants by {strategy}")) is None:
                    everything = checked(AugmentOptions, strategies=self._design.strategies)
                    client = client or stack.enter_context(connect(services_for(everything)))
                    made = self._variant_cells.put(
                        f"Variants by {strategy}", self._vary(client, strategy)
                    )
                self._variants[strategy] = made

    def run(self) -> str:
        rows: dict[str, list[Fold]] = {}
        for name, strategy, kinds in self._conditions():
            for number, held_out in enumerate(self._folds):
                title = f"{name}, fold {number + 1}"
                if (cell := self._cells.get(title)) is None:
                    given = [e for part in self._folds if part is not held_out for e in part]
                    added = list(self._added(given, strategy, kinds))
                    # A variant may land close to a text that it will be tested on.
                    tested = [e.text for part in (held_out, *self._tests.values()) for e in part]
                    training = given + without(added, Lookalikes(tested))
                    cell = self._cells.put(title, self._fold(training, held_out, number))
                rows.setdefault(name, []).append(cell)
        return write_report(rows, self._options.out)

    def _vary(self, client: Client, strategy: Any) -> dict[str, dict[str, list[str]]]:
        """With the paper's settings: nothing is protected, and its three filters judge."""
        sources = [e for e in self._examples if e.is_pun or strategy != "ruin"]
        results = client.augment(
            [example.text for example in sources],
            pun_words=[e.span and e.text[slice(*e.span)] for e in sources],
            preset="paper",
            strategies=[strategy],
            n=self._design.variants,
            seed=self._design.variant_seed,
        )
        return {
            example.text: {
                kind: [each["text"] for each in result.get(kind, ())]
                for kind in ("variants", "rejected")
            }
            for example, result in zip(sources, results, strict=True)
        }

    def _conditions(self) -> Iterator[tuple[str, str | None, tuple[str, ...]]]:
        yield "none", None, ()
        for strategy in self._design.strategies:
            if strategy == "ruin":
                yield strategy, strategy, ("variants",)
            else:
                yield strategy, strategy, ("variants", "rejected")
                yield f"{strategy}, filtered", strategy, ("variants",)

    def _added(
        self, sources: list[PunExample], strategy: str | None, kinds: Sequence[str]
    ) -> Iterator[PunExample]:
        for source in sources if strategy else ():
            made = self._variants[strategy or ""].get(source.text, {})
            for text in (text for kind in kinds for text in made.get(kind, ())):
                yield PunExample(text, source.is_pun and strategy != "ruin")

    def _fold(self, training: list[PunExample], held_out: list[PunExample], number: int) -> Fold:
        recipe = replace(self._options.recipe, seed=self._options.recipe.seed + number)
        trainer = Trainer(PaperTask(), recipe, self._options.device)
        for epoch in range(recipe.epochs):
            for _ in trainer.run_epoch(trainer.batches(training, [], epoch), epoch):
                pass
        scores = {}
        for name, examples in {"": held_out, **self._tests}.items():
            verdicts = read_verdicts([e.text for e in examples], trainer.tokenizer, trainer.predict)
            flagged = [verdict.evidence[0] > 0 for verdict in verdicts]
            scores[name] = pun_scores(examples, flagged, [verdict.span for verdict in verdicts])
        return {"size": len(training), "scores": scores}


def _balanced(examples: list[PunExample], count: int, seed: int) -> list[PunExample]:
    rng = random.Random(seed)
    classes = ([e for e in examples if e.is_pun == label] for label in (True, False))
    return [e for each in classes for e in rng.sample(each, min(count // 2, len(each)))]
