"""`evaluate`, `experiment`, and IBEN from training to serving, on tiny encoders."""

import json

import pytest

from tests import checkpoints
from tests.samples import PLAIN, PUNS, TEXTS
from tests.stack import Site, until


def write(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_evaluate_scores_each_kind_of_file(stack, tmp_path):
    banker, baker = list(PUNS)[:2]
    puns = [
        {"text": banker, "label": 1, "pun_word": "interest", "kind": "homographic"},
        {
            "text": baker,
            "label": 1,
            "pun_word": "knead",
            "kind": "heterographic",
            "target": "needs",
        },
        {"text": PLAIN[3], "label": 1},
        {"text": "Quality you can trust", "label": 0},
    ]
    original = "Senate votes to cut <taxes/> for small firms"
    pair = {"original1": original, "edit1": "costs", "original2": original, "edit2": "toenails"}
    files = (
        write(tmp_path / "puns.jsonl", puns),
        write(tmp_path / "pairs.jsonl", [pair | {"label": label} for label in (2, 2, 2, 1, 0)]),
        write(
            tmp_path / "edits.jsonl", [{"original": original, "edit": "toenails", "meanGrade": 3}]
        ),
    )
    done = stack.run("evaluate", *files, "--plain", "--json")
    detected, ranked, graded = map(json.loads, done.stdout.splitlines())
    assert [detected[name] for name in ("f1", "location", "kind", "target")] == [0.8, 1, 1, 1]
    # The first and the last text are among the shipped model's training data.
    assert detected["trained on"] == 2
    assert (ranked["pair accuracy"], ranked["ties"]) == (0.75, 1)
    score = stack.call("funniness", items=[{"original": original, "edit": "toenails"}])[0]["score"]
    assert (graded["rmse"], graded["plain: edit above original"]) == (pytest.approx(3 - score), 1)


def test_an_experiment_augments_training_folds_and_keeps_its_cells(stack, tmp_path):
    rows = write(tmp_path / "rows.jsonl", ({"text": t, "label": int(t in PUNS)} for t in TEXTS))
    extra = write(tmp_path / "extra.jsonl", [{"text": "Owl be back.", "label": 1}])
    encoder = checkpoints.roberta(tmp_path / "encoder")
    command = ("experiment", rows, "--test", extra, "--out", tmp_path / "out", "--encoder", encoder)
    done = stack.run(*command, "--strategies", "shorten,ruin", "-n", 1)
    assert done.returncode == 0, done.stderr
    cells = json.loads((tmp_path / "out" / "results.json").read_text())
    sizes = {name: sum(fold["size"] for fold in folds) for name, folds in cells.items()}
    assert list(sizes) == ["none", "shorten", "shorten, filtered", "ruin"]
    assert 60 == sizes["none"] <= sizes["shorten, filtered"] <= sizes["shorten"]
    # Each pun is ruined once, and is in three training folds of four.
    assert 60 < sizes["ruin"] <= 60 + 3 * len(PUNS)
    assert "extra.jsonl: Accuracy" in done.stdout
    assert (tmp_path / "out" / "results.png").read_bytes().startswith(b"\x89PNG")

    again = stack.run(*command, "--strategies", "ruin", "-n", 1)
    assert again.stderr.count("done before") == 1 + 2 * 4
    assert set(again.stdout.splitlines()) < set(done.stdout.splitlines())


def test_iben_trains_on_tensorflow_and_is_served_when_first_asked_for(store, tmp_path):
    graded = [{"text": text, "score": 2 * (text in PUNS)} for text in TEXTS]
    train = write(tmp_path / "train.jsonl", graded)
    # Stop words make these other texts for the split, and the same ones for IBEN.
    dev = write(
        tmp_path / "dev.jsonl", [r | {"text": f"So why is it very {r['text']}"} for r in graded]
    )
    entry = {"name": "iben-mine", "role": "iben", "path": str(tmp_path / "iben")}
    parts = ("--encoder", checkpoints.bert(tmp_path / "encoder"), "--vectors", "en_core_web_lg")
    site = Site(tmp_path)
    done = site.run(
        *("train", "funniness", train, "--recipe", "paper", "--dev", dev, "--out", "iben"),
        *(*parts, "--epochs", 10, "--batch-size", 4),
    )
    assert done.returncode == 0, done.stderr
    trained_error = float((tmp_path / "iben" / "README.md").read_text().split("|")[-2])
    assert trained_error < 0.7

    site.environment["PUNWRIGHT_MODELS"] = json.dumps([entry])
    site.environment["PUNWRIGHT_DEFAULT_MODELS"] = '{"iben": "iben-mine"}'
    with site.up("--only", "funniness"):
        body = {"items": [{"text": "a"}, {"text": "word " * 41}], "model": "iben-mine"}
        first = site.http.post("/v1/funniness", json=body)
        assert (first.status_code, first.json()["loading"], first.headers["Retry-After"]) == (
            503,
            True,
            "2",
        )
        served = json.loads(site.run("evaluate", dev, "--model", "iben-mine", "--json").stdout)
        short, long = until(lambda: site.call("funniness", **body))
    assert served["rmse"] == pytest.approx(trained_error, abs=0.02)
    assert ("score" in short, long["error"]["code"]) == (True, "too_long")
