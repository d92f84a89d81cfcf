import csv
import json

import pytest

from punwright.schemas.augment import AugmentOptions
from punwright_augment.sentences import sentence_spans
from punwright_augment.strategies.paraphrase import changed_words
from tests.samples import PLAIN, PUNS

BANKER = "The tired old banker began to hate his job and quit because he lost interest."
BANKERS = [BANKER, "The tired old banker quit his job because he lost interest."]
GENERATORS = ["back_translation", "paraphrase"]


def variants(stack, text, **options):
    return stack.call("augment", texts=[text], **{"seed": 7} | options)[0]["variants"]


def test_every_strategy_keeps_the_pun_and_names_its_model(stack):
    made = [variant for text in BANKERS for variant in variants(stack, text, n=2)]
    assert {variant["strategy"] for variant in made} == set(AugmentOptions().strategies)
    for variant in made:
        pun = variant["pun"]
        assert variant["text"][pun["start"] : pun["end"]] == "interest"
        assert "banker" in variant["text"]
        assert variant["model"]
        assert not variant["flips_label"]
        assert variant["strategy"] != "paraphrase" or changed_words(BANKER, variant["text"]) > 1


def test_a_protected_phrase_and_a_given_pun_word_are_kept(stack):
    made = variants(stack, BANKER, n=3, protect=["lost interest"], pun_words=["quit"])
    assert made
    assert all("lost interest" in v["text"] and v["pun"]["word"] == "quit" for v in made)


def test_rewriting_keeps_every_sentence_and_the_layout(stack):
    text = "I met a mole in the garden.\nHe dug my jokes.  We went underground."
    made = variants(stack, text, strategies=GENERATORS, n=2)
    assert made
    for variant in made:
        assert len(sentence_spans(variant["text"])) == 3
        assert all(part in variant["text"] for part in (".\n", ".  ", "underground."))


def test_a_long_sentence_is_never_cut(stack):
    text = "The baker " + "and his tall friend " * 37 + "did not knead the dough."
    (result,) = stack.call("augment", texts=[text], strategies=GENERATORS)
    assert result["variants"] == []
    assert all("too long" in note for note in result["notes"])


def test_a_shortfall_is_explained(stack):
    for result in stack.call("augment", texts=["ha ha ha", "Bees hum."], n=10):
        assert any(note.startswith("wordnet: made 0 of 10, because") for note in result["notes"])


def test_a_rejected_variant_has_its_reason(stack):
    options = {"strategies": ["extend"], "n": 8, "filters": ["last_words"], "seed": 7}
    (result,) = stack.call("augment", texts=[BANKER], **options)
    assert {rejection["reason"] for rejection in result["rejected"]} == {"last_words"}
    assert {variant["via"] for variant in result["variants"]} == {"before"}


def test_ruin_replaces_only_the_pun_word_in_each_way(stack):
    made = variants(stack, BANKER, strategies=["ruin"], n=10, filters=["pun_kept", "last_words"])
    assert {v["via"] for v in made} >= {"plausible", "synonym", "related", "sound_alike", "random"}
    for variant in made:
        assert variant["text"].rpartition(" ")[0] == BANKER.rpartition(" ")[0]
        assert (variant["flips_label"], variant["pun"]) == (True, None)
    (plain,) = stack.call("augment", texts=PLAIN[:1], strategies=["ruin"])
    assert (plain["variants"], plain["notes"]) == ([], ["ruin: the text has no pun to ruin"])


def test_pun_kept_works_alone(stack):
    pairs = [
        {"original": BANKER, "candidate": "The banker lost his zeal."},
        {"original": BANKER, "candidate": "His Interest? Gone."},
        {"original": BANKER, "candidate": "He quit.", "pun_word": "quit"},
    ]
    assert [r["keep"] for r in stack.call("filter", pairs=pairs, filters=["pun_kept"])] == [
        False,
        True,
        True,
    ]


def test_the_paper_preset_is_the_papers_strategies_and_filters(stack):
    results = stack.call("augment", texts=BANKERS, preset="paper", seed=7)
    result = {key: [each for r in results for each in r[key]] for key in ("variants", "rejected")}
    used = {each["strategy"] for each in result["variants"] + result["rejected"]}
    assert used == {"wordnet", "word2vec", "back_translation", "paraphrase", "shorten", "extend"}
    assert all(variant["text"].endswith("lost interest.") for variant in result["variants"])
    assert {r["reason"] for r in result["rejected"]} <= {"duplicate", "last_words", "similarity"}


def test_a_seed_gives_the_same_variants_alone_in_a_batch_and_in_a_job(stack):
    text = "The florist rose early."
    alone = [variant["text"] for variant in variants(stack, text)]
    batch = stack.call("augment", texts=[BANKER, text], seed=7)[1]["variants"]
    rows = stack.download(
        stack.submit("augment", "f.txt", f"{text}\n{BANKER}", '{"seed": 7}')
    ).json()
    assert alone
    assert alone == [variant["text"] for variant in batch]
    assert alone == [row["text"] for row in rows if row["source_id"] == 1][1:]


@pytest.mark.parametrize(
    ("labels", "arguments"),
    [(("1", "0"), []), (("Yes", "No"), []), (("pun", "plain"), ["--negative-label", "plain"])],
)
def test_a_labelled_file_comes_back_ready_to_train_on(stack, labels, arguments):
    with (stack.folder / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [
                ("ID", "text", "label", "w_p", "note"),
                ("a", BANKER, labels[0], "job", "x"),
                ("b", PLAIN[1], labels[1], "", "y"),
            ]
        )
    done = stack.run(
        "augment", "in.csv", "-o", "out.csv", "--strategies", "ruin,extend", "--seed", 7, *arguments
    )
    assert "ruin: 1 kept" in done.stderr
    with (stack.folder / "out.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [
        (r["source_id"], r["strategy"], r["label"], r["note"], r["pun_word"]) for r in rows
    ] == [
        ("a", "", labels[0], "x", "job"),
        ("a", "ruin", labels[1], "x", ""),
        ("a", "extend", labels[0], "x", "job"),
        ("b", "", labels[1], "y", ""),
        ("b", "extend", labels[1], "y", ""),
    ]
    assert rows[2]["text"][int(rows[2]["pun_start"]) : int(rows[2]["pun_end"])] == "job"


def test_a_job_counts_what_each_filter_rejected_and_will_not_guess_a_label(stack):
    lines = [
        json.dumps({"text": text, "label": label})
        for text, label in zip(PUNS, [True, "odd"], strict=False)
    ]
    job_id = stack.submit(
        "augment", "f.jsonl", "\n".join(lines), '{"strategies": ["ruin", "extend"], "threshold": 1}'
    )
    source, ruined, odd = stack.download(job_id).json()
    assert stack.job(job_id)["counts"] == {"extend": {"similarity": 1}, "ruin": {"kept": 1}}
    assert (source["rejected"][0]["reason"], ruined["label"]) == ("similarity", False)
    assert "negative_label" in odd["error"]["message"]
