from importlib.resources import files

import pytest


@pytest.mark.parametrize(
    ("topic", "text", "pun", "word", "replaced"),
    [
        ("cheese", "Have a great day", "Have a grate day", "grate", "great"),
        ("fish", "The Godfather", "The Codfather", "cod", "God"),
        ("salad", "🥗 Let us begin", "🥗 Lettuce begin", "lettuce", "Let us"),
    ],
)
def test_a_word_or_part_of_one_is_swapped(stack, topic, text, pun, word, replaced):
    best = stack.call("suggest", topic=topic, texts=["", text])[0]
    assert (best["text"], best["original"], best["word"], best["replaced"]) == (
        pun,
        text,
        word,
        replaced,
    )
    assert pun[best["start"] : best["end"]].lower() == word


def test_the_stock_gives_a_varied_list_best_first(stack):
    results = stack.call("suggest", topic="dogs", limit=10)
    stock = files("punwright_phonetic.suggest").joinpath("stock.txt").read_text().splitlines()
    assert len({line for line in stock if line and not line.startswith("#")}) >= 1000
    assert {result["original"] for result in results} <= set(stock)
    assert len({result["word"] for result in results}) >= 8
    scores = [result["score"] for result in results]
    assert (len(scores), scores) == (10, sorted(scores, reverse=True))


def test_placeholders_are_left_alone(stack):
    results = stack.call("suggest", topic="cheese", texts=["Have a {great} day, <great>"])
    assert all("{great}" in r["text"] and "<great>" in r["text"] for r in results)


def test_an_unknown_topic_is_named(stack):
    response = stack.http.post("/v1/suggest", json={"topic": "zzqqxx"})
    assert (response.status_code, response.json()["detail"][:6]) == (422, "topic:")
