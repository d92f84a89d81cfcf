"""A training run from files to a model's folder."""

import shutil
import time

from safetensors.torch import save

from punwright.console import progress_bar, say
from punwright.models.manifest import WEIGHTS_FILE
from punwright_training.card import claim_folder, write_card
from punwright_training.checkpoint import Place, load_checkpoint, save_checkpoint
from punwright_training.corpus import read_corpus
from punwright_training.examples import E
from punwright_training.options import TrainOptions
from punwright_training.seen import write_seen
from punwright_training.task import Task
from punwright_training.trainer import Trainer

_SECONDS_BETWEEN_CHECKPOINTS = 60


def train(task: Task[E], options: TrainOptions) -> None:
    """Keep the epoch that does best on the dev files. The same call resumes a run that was cut."""
    recipe, out = options.recipe, options.out
    corpus = read_corpus(task.read, options)
    trainer = Trainer(task, recipe, options.device)
    scratch = claim_folder(out, corpus.fingerprint(recipe, task.network.task))
    further_texts = task.prepare(corpus.examples + corpus.extra, corpus.held_out, scratch)
    write_seen(out, [*corpus.texts, *further_texts])
    place = load_checkpoint(trainer, scratch)
    if place != Place():
        say(f"Resuming in epoch {place.epoch + 1}, after batch {place.batch:,}.")

    while place.epoch < recipe.epochs:
        batches = trainer.batches(corpus.examples, corpus.extra, place.epoch)
        saved_at = time.monotonic()
        with progress_bar() as bar:
            title = f"Epoch {place.epoch + 1} of {recipe.epochs}"
            line = bar.add_task(title, total=len(batches), completed=place.batch)
            for done in trainer.run_epoch(batches, place.epoch, place.batch):
                place.batch = done
                bar.advance(line)
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                    save_checkpoint(trainer, place, scratch)
                    saved_at = time.monotonic()

        judgement = task.judge(corpus.dev, trainer.tokenizer, trainer.predict)
        say("Dev: " + ", ".join(f"{name} {x:.3f}" for name, x in judgement.scores.items()))
        place = Place(place.epoch + 1, 0, max(place.best_merit, judgement.merit))
        # The paper trains for a fixed time, and chooses nothing.
        if judgement.merit == place.best_merit or recipe.as_published:
            (out / WEIGHTS_FILE).write_bytes(save(trainer.weights()))
            trainer.manifest.model_copy(update=judgement.fitted).write(out)
            how = f"LoRA weights of rank {recipe.rank}" if recipe.rank else "A tuned encoder"
            what = f"{how}, and heads, over `{trainer.manifest.encoder}`."
            write_card(task.network.task, what, options, corpus, place.epoch, judgement.scores)
        save_checkpoint(trainer, place, scratch)
    shutil.rmtree(scratch)
    say(f"The model is in {out}.")
