import json

import pytest

from punwright.errors import InvalidInput
from punwright_training.datasets import (
    PunExample,
    held_out_keys,
    read_funniness_examples,
    read_pun_examples,
    without,
)
from punwright_training.metrics import pun_scores
from tests import checkpoints
from tests.samples import PLAIN, PUNS
from tests.stack import Site


def test_trained_models_learn_their_files_and_are_served_by_name(store, tmp_path):
    encoder = checkpoints.roberta(tmp_path / "encoder")
    train, dev = checkpoints.labelled_files(tmp_path)
    # The dev file picks the epoch, so here it echoes the training texts in other words.
    echoes = [json.loads(line) for line in train.read_text().splitlines()]
    echoes = [{**row, "text": f"{row['text']} Yes."} for row in echoes]
    dev.write_text("\n".join([*map(json.dumps, echoes), dev.read_text().splitlines()[1]]))
    models = [
        {"name": f"my-{task}", "role": task, "path": str(tmp_path / task)}
        for task in ("pun", "funniness")
    ]
    site = Site(tmp_path, PUNWRIGHT_MODELS=json.dumps(models))
    for task in ("pun", "funniness"):
        done = site.run(
            *("train", task, train, "--dev", dev, "--out", task, "--encoder", encoder),
            *("--epochs", 30, "--batch-size", 4, "--learning-rate", 0.005, "--no-everyday"),
        )
        assert done.returncode == 0, done.stderr
        assert "17 rows; 1 more are held out" in done.stderr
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
    again = site.run("train", "pun", train, "--dev", dev, "--out", "pun", "--no-everyday")
    assert "is not empty" in again.stderr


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
    assert without(examples, held_out_keys([tmp_path / "test.csv"])) == examples[1:]


def test_a_bad_label_names_its_file_and_row(tmp_path):
    (tmp_path / "f.csv").write_text("text,label\nfine,1\nodd,maybe\n")
    with pytest.raises(InvalidInput, match=r"f\.csv, row 3: `label` must be 1 or 0"):
        read_pun_examples(tmp_path / "f.csv")


def test_scores():
    gold = [PunExample("", True, (0, 3)), PunExample("", True, (4, 8)), PunExample("", False)]
    scores = pun_scores(gold, [True, True, True], [(0, 3)] * 3)
    assert scores == pytest.approx(
        {"f1": 0.8, "precision": 2 / 3, "recall": 1, "accuracy": 2 / 3, "location": 0.5}
    )
