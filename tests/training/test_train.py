import json
import re
from dataclasses import astuple, replace

import pytest

from punwright.errors import InvalidInput
from punwright.models.manifest import Manifest
from punwright_classify.network import PunNetwork
from punwright_training import loop
from punwright_training.average import average
from punwright_training.datasets import read_funniness_examples, read_pun_examples, read_texts
from punwright_training.everyday import everyday_texts
from punwright_training.examples import PunExample
from punwright_training.metrics import calibration_error, pun_scores
from punwright_training.options import Columns, Recipe, TrainOptions, recipe_with
from punwright_training.pun import PaperTask, PunTask
from punwright_training.ruins import make_edits
from punwright_training.screen import fit_cutoff
from punwright_training.splits import Lookalikes, without
from punwright_training.trainer import Trainer
from tests import checkpoints
from tests.samples import PLAIN, PUNS
from tests.stack import Site


def test_trained_models_learn_their_files_and_are_served_by_name(store, tmp_path):
    encoder = checkpoints.roberta(tmp_path / "encoder")
    train, dev = checkpoints.labelled_files(tmp_path)
    # The dev file picks the epoch, so here it echoes the training texts in other words.
    echoes = [json.loads(line) for line in train.read_text().splitlines()]
    echoes = [{**row, "text": f"{row['text']} Yes, yes, so it goes, indeed."} for row in echoes]
    dev.write_text("\n".join([*map(json.dumps, echoes), dev.read_text().splitlines()[1]]))
    models = [
        {"name": f"my-{task}", "role": task, "path": str(tmp_path / task)}
        for task in ("pun", "funniness")
    ]
    site = Site(tmp_path, PUNWRIGHT_MODELS=json.dumps(models))
    for task in ("pun", "funniness"):
        done = site.run(
            *("train", task, train, "--dev", dev, "--out", task, "--encoder", encoder),
            *("--epochs", 30, "--batch-size", 4, "--learning-rate", 0.005, "--no-english"),
        )
        assert done.returncode == 0, done.stderr
        assert "17 rows; 1 more are held out" in done.stderr
    (tmp_path / "pun").rename(tmp_path / "teacher")
    done = site.run(
        *("train-screen", "teacher", train, "--dev", dev, "--out", "pun", "--encoder", encoder),
        *("--epochs", 40, "--learning-rate", 0.005, "--no-english"),
    )
    assert done.returncode == 0, done.stderr
    card = (tmp_path / "pun" / "screen" / "README.md").read_text()
    assert float(re.search(r"settled \| (\S+)", card)[1]) > 0.3
    assert "puns lost | 0.000" in card
    assert "--epochs 30" in (tmp_path / "pun" / "README.md").read_text()

    puns, plain = list(PUNS)[2:], PLAIN[:-1]
    with site.up("--only", "classify,funniness"):
        verdicts = site.call("classify", texts=puns + plain, model="my-pun")
        items = [{"text": text} for text in puns + plain]
        scores = [r["score"] for r in site.call("funniness", items=items, model="my-funniness")]
        default = site.http.post("/v1/classify", json={"texts": []}).json()["model"]

    assert [v["is_pun"] for v in verdicts] == [True] * len(puns) + [False] * len(plain)
    assert sum(v["candidate"]["word"] == PUNS[t] for v, t in zip(verdicts, puns, strict=False)) > 5
    assert min(scores[: len(puns)]) > max(scores[len(puns) :])
    assert default == "pun-roberta"
    again = site.run("train", "pun", train, "--dev", dev, "--out", "pun", "--no-english")
    assert "is not empty" in again.stderr


def test_the_screens_cutoff_spares_the_puns_of_every_dev_file():
    jokes, slogans = [(0.9, True)] * 500, [(0.25, True), (0.4, True), (0.01, False)]
    assert fit_cutoff([jokes, slogans], 0.64) == 0.25
    assert fit_cutoff([[*jokes, (0.02, True)]], 0.64) == 0.32
    assert fit_cutoff([[(0.01, False)]], 0.64) == 0


def test_everyday_texts_are_plain_prose_without_wordnets_markup(store):
    texts = everyday_texts(store)
    assert len(texts) > 9_000
    assert not [text for text in texts if re.search(r"\((a|p|ip)\)$|\d{8}|^\w+_\w+$", text)]


def test_semeval_files_give_labels_and_pun_words(tmp_path):
    words = "".join(f'<word id="het_1_{n}">{w}</word>' for n, w in enumerate(["Sole", "sole"], 1))
    xml = tmp_path / "subtask1-x.xml"
    xml.write_text(f'<corpus><text id="het_1">{words}</text></corpus>')
    xml.with_suffix(".gold").write_text("het_1\t1\n")
    (tmp_path / "subtask2-x.gold").write_text("het_1\thet_1_1\n")
    assert read_pun_examples(xml) == [PunExample("Sole sole", True, (0, 4), True)]


def test_a_held_out_headline_is_kept_out_whatever_its_edit_or_punctuation(tmp_path):
    (tmp_path / "train.csv").write_text(
        "original,edit,meanGrade\nMayor <opens/> bridge,eats,2\nRain <stops/> play,writes,1\n"
    )
    (tmp_path / "test.csv").write_text("original,edit\nmayor opens <bridge/> !,zoo\n")
    examples = read_funniness_examples(tmp_path / "train.csv")
    assert without(examples, Lookalikes(read_texts([tmp_path / "test.csv"]))) == examples[1:]


def test_a_bad_label_names_its_file_and_row(tmp_path):
    (tmp_path / "f.csv").write_text("text,label\nfine,1\nodd,maybe\n")
    with pytest.raises(InvalidInput, match=r"f\.csv, row 3: its label must be 1 or 0"):
        read_pun_examples(tmp_path / "f.csv")


def test_scores():
    gold = [PunExample("", True, (0, 3)), PunExample("", True, (4, 8)), PunExample("", False)]
    scores = pun_scores(gold, [True, True, True], [(0, 3)] * 3)
    assert scores == pytest.approx(
        {
            "f1": 0.8,
            "precision": 2 / 3,
            "recall": 1,
            "accuracy": 2 / 3,
            "balanced accuracy": 0.5,
            "location": 0.5,
        }
    )
    assert calibration_error([True, False, True, True], [0.95, 0.95, 0.55, 0.55]) == pytest.approx(
        0.45
    )


def test_labels_may_come_from_a_second_file_in_its_own_words(tmp_path):
    (tmp_path / "in.json").write_text('[{"id": 1, "body": "Owl be back"}, {"id": 2, "body": "No"}]')
    (tmp_path / "gold.tsv").write_text("id\tverdict\tlocation\n2\tplain\t\n1\twordplay\towl\n")
    columns = Columns("body", "verdict", None, "plain", (tmp_path / "gold.tsv",))
    expected = [PunExample("Owl be back", True, (0, 3)), PunExample("No", False)]
    assert read_pun_examples(tmp_path / "in.json", columns) == expected
    # A location file has no labels, but a row with a pun word is a pun.
    columns = Columns("body", label_files=columns.label_files)
    assert read_pun_examples(tmp_path / "in.json", columns) == expected


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    file, _ = checkpoints.labelled_files(tmp_path)
    recipe = Recipe(str(checkpoints.roberta(tmp_path / "encoder")), epochs=2, batch_size=4)
    steps, real_step = [], Trainer._step

    def step(trainer, batch):
        steps.append(batch)
        if len(steps) == stop_at:
            raise KeyboardInterrupt
        real_step(trainer, batch)

    def run(name, recipe=recipe):
        steps.clear()
        loop.train(PunTask(), TrainOptions([file], tmp_path / name, recipe))
        return (tmp_path / name / "weights.safetensors").read_bytes()

    monkeypatch.setattr(Trainer, "_step", step)
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
    stop_at = None
    whole, total = run("whole"), len(steps)
    stop_at = 3
    with pytest.raises(KeyboardInterrupt):
        run("cut")
    with pytest.raises(InvalidInput, match="unfinished run with other data or options"):
        run("cut", replace(recipe, epochs=3))
    stop_at = None
    assert (run("cut") == whole, len(steps)) == (True, total - 2)


def test_the_papers_recipe_tunes_the_whole_encoder_and_needs_no_pun_words(tmp_path):
    (tmp_path / "f.tsv").write_text(
        "text\tlabel\n" + "".join(f"{t}\t{t in PUNS}\n" for t in [*PUNS, *PLAIN])
    )
    encoder = checkpoints.bert(tmp_path / "encoder")
    recipe = recipe_with("pun", "paper", encoder=str(encoder), learning_rate=0.01)
    loop.train(PaperTask(), TrainOptions([tmp_path / "f.tsv"], tmp_path / "out", recipe))
    tuned, untouched = PunNetwork.load(tmp_path / "out").encoder, PunNetwork(encoder).encoder
    changes = (tuned.get_input_embeddings().weight - untouched.get_input_embeddings().weight).abs()
    assert changes.max() > 0.005


def test_ruining_changes_the_pun_word_and_harmless_edits_keep_it(store, tmp_path):
    text = "The new baker had to quit last year because she did not knead the dough."
    example = PunExample(text, True, (text.index("knead"), text.index(" the dough")), True, "need")
    edits = make_edits([example], store, tmp_path)[text]
    ruined, harmless = ([t for each in kinds.values() for t in each] for kinds in astuple(edits))
    assert len(edits.ruined) >= 4
    assert not any(("knead the dough" in t and "baker" in t) or " need " in t for t in ruined)
    assert harmless
    assert all("knead the dough" in t and "baker" in t for t in harmless)
    assert make_edits([example], None, tmp_path) == {text: edits}


def test_an_average_has_the_mean_of_its_members_weights(store, tmp_path):
    file, dev = checkpoints.labelled_files(tmp_path)
    encoder, folders = str(checkpoints.roberta(tmp_path / "encoder")), [tmp_path / n for n in "ab"]
    for folder, rank in zip(folders, (2, 4), strict=True):
        recipe = Recipe(encoder, epochs=1, learning_rate=0.02, batch_size=4, rank=rank)
        loop.train(PunTask(), TrainOptions([file], folder, recipe, dev=[dev]))
    average(folders, [dev], tmp_path / "mean", store, threshold=0.3, command="")
    a, b, mean = (PunNetwork.load(folder).state_dict() for folder in (*folders, tmp_path / "mean"))
    assert max((a[name] - b[name]).abs().max() for name in a) > 0.01
    assert max((mean[name] - (a[name] + b[name]) / 2).abs().max() for name in a) < 0.001
    assert Manifest.read(tmp_path / "mean", "pun").threshold == 0.3
