"""Each call, through HTTP, Redis and real workers."""

import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

from punwright.limits import MAX_BODY_BYTES
from tests.samples import PLAIN, PUNS, TEXTS
from tests.stack import until

BANKER, BAKER = list(PUNS)[:2]


def test_classify_tells_puns_from_plain_text_and_finds_their_words(stack):
    results = dict(zip(TEXTS, stack.call("classify", texts=TEXTS), strict=True))
    # Two of these puns are so near the threshold that their batchmates decide the verdict.
    assert sum(results[text]["is_pun"] for text in PUNS) >= 6
    assert sum(results[text]["probability"] > 0.45 for text in PUNS) >= 8
    assert sum(results[text]["is_pun"] for text in PLAIN) <= 2
    assert sum(results[text]["candidate"]["word"] == word for text, word in PUNS.items()) >= 7
    assert set(results[BANKER]["candidate"]) == {"word", "start", "end"}


def test_the_threshold_moves_the_verdict(stack):
    assert stack.call("classify", texts=[PLAIN[0]], threshold=0)[0]["is_pun"]


def test_offsets_count_code_points_in_the_text_as_sent(stack):
    text = "🍣  The 寿司 chef is on a roll 🍣"
    candidate = stack.call("classify", texts=[text])[0]["candidate"]
    assert text[candidate["start"] : candidate["end"]] == candidate["word"] == "roll"


def test_tokenised_text_gets_the_same_probability(stack):
    forms = ("I ' m on a roll .", "I'm on a roll.")
    assert len({stack.call("classify", texts=[text])[0]["probability"] for text in forms}) == 1


def test_analyze_explains_both_kinds_of_pun(stack):
    banker, baker = stack.call("analyze", texts=[BANKER, BAKER])
    assert (banker["candidate"]["kind"], banker["candidate"]["target"]) == (
        "homographic",
        "interest",
    )
    assert len({sense["key"] for sense in banker["candidate"]["senses"]}) == 2
    assert (baker["candidate"]["kind"], baker["candidate"]["target"]) == ("heterographic", "need")
    assert "need" in [each["word"] for each in baker["sounds_like"]]
    assert 0 < baker["funniness"] < 3
    assert stack.call("classify", texts=[BAKER], explain=True)[0]["candidate"]["target"] == "need"


@pytest.mark.parametrize("call", ["classify", "analyze", "augment"])
def test_an_unusable_item_fails_in_its_own_slot(stack, call):
    texts = ["Owl be back.", "", "???", "ha " * 700, "half \ud83d", "purrfectly meowgical catto"]
    response = stack.http.post(
        f"/v1/{call}",
        content=json.dumps({"texts": texts}),
        headers={"Content-Type": "application/json"},
    )
    codes = [result.get("error", {}).get("code") for result in response.json()["results"]]
    assert codes == [None, "empty", "empty", "too_long", "invalid", None]


@pytest.mark.parametrize("place", [0, 13, 30])
def test_a_pun_is_found_anywhere_in_a_long_text(stack, place):
    sentences = PLAIN[:4] * 8
    text = " ".join([*sentences[:place], BAKER, *sentences[place:]])
    with_pun, without = stack.call("classify", texts=[text, " ".join(sentences)], explain=True)
    assert (with_pun["is_pun"], without["is_pun"]) == (True, False)
    assert (with_pun["candidate"]["start"], with_pun["candidate"]["target"]) == (
        text.index("knead"),
        "need",
    )


def test_a_text_past_the_models_window_is_classified_whole_and_never_cut(stack):
    text = "寿司🍣 " * 400 + BANKER
    assert stack.call("classify", texts=[text])[0]["candidate"]["word"] == "interest"
    assert stack.call("funniness", items=[{"text": text}])[0]["error"]["code"] == "too_long"


def test_a_placeholder_is_never_the_pun(stack):
    texts = [BANKER.replace("interest", form) for form in ("{interest}", "<b>interest</b>")]
    field, bold, bare = stack.call("classify", texts=[*texts, "%s {name}"], explain=True)
    assert (field["candidate"]["word"] == "interest", field["is_pun"]) == (False, False)
    assert (bold["candidate"]["start"], bold["is_pun"]) == (texts[1].index("interest"), True)
    assert bare["error"]["code"] == "empty"


def test_a_joke_with_its_pun_taken_out_is_less_of_a_pun(stack):
    ruined = [text.replace(word, "window") for text, word in PUNS.items()]
    pairs = zip(
        stack.call("classify", texts=list(PUNS)), stack.call("classify", texts=ruined), strict=True
    )
    assert sum(
        whole["probability"] - broken["probability"] for whole, broken in pairs
    ) > 0.15 * len(PUNS)


def test_rank_names_the_funniest_edit(stack):
    item = {"original": "Senate votes to cut <taxes/>", "edits": ["costs", "toenails", "rates"]}
    ranked, unmarked = stack.call("rank", items=[item, {"original": "a", "edits": ["b"]}])
    assert (ranked["funniest"], len(ranked["scores"]), unmarked["error"]["code"]) == (
        2,
        3,
        "invalid",
    )


def test_metrics_cover_queues_latency_and_batches(stack):
    stack.call("classify", texts=PLAIN)
    metrics = stack.http.get("/metrics").text
    assert 'punwright_queue_depth{queue="classify"} 0.0' in metrics
    for name in ("task_seconds", "batch_size"):
        assert f'punwright_{name}_count{{operation="classify.detect"}}' in metrics


def test_funniness_prefers_an_absurd_edit(stack):
    original = "Senate votes to cut <taxes/> for small firms"
    items = [{"original": original, "edit": edit} for edit in ("toenails", "costs")]
    absurd, dull, unmarked = stack.call("funniness", items=[*items, {"original": "a", "edit": "b"}])
    assert absurd["score"] > dull["score"] + 0.3
    assert "<word/>" in unmarked["error"]["message"]


def test_each_filter_rejects_its_own_fault(stack):
    candidates = {
        "I once worked at a bank, but I lost interest.": [],
        "i used to be a banker but i lost interest": ["duplicate"],
        "I used to be a banker, but I lost enthusiasm.": ["last_words"],
        "The hikers saw no moose on the glacier and lost interest.": ["similarity"],
    }
    pairs = [{"original": BANKER, "candidate": text} for text in candidates]
    results = stack.call("filter", pairs=pairs)
    assert [result["reasons"] for result in results] == list(candidates.values())
    assert [result["keep"] for result in results] == [True, False, False, False]
    assert all(
        r["keep"] for r in stack.call("filter", pairs=pairs, filters=["similarity"], threshold=0)
    )


def test_concurrent_callers_each_get_their_own_result(stack):
    with ThreadPoolExecutor(20) as pool:
        results = list(pool.map(lambda text: stack.call("classify", texts=[text])[0], TEXTS))
    for text, result in zip(TEXTS, results, strict=True):
        candidate = result["candidate"]
        assert text[candidate["start"] : candidate["end"]] == candidate["word"]


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("classify", {}, "texts"),
        ("classify", {"texts": ["a", 3]}, "texts[1]"),
        ("classify", {"texts": ["a"] * 1001}, "texts"),
        ("classify", {"texts": [], "treshold": 1}, "treshold"),
        ("classify", {"texts": [], "model": "/etc/passwd"}, "model"),
        ("funniness", {"items": [{"original": "a <b/>"}]}, "items[0]"),
        ("augment", {"texts": [], "strategies": ["magic"]}, "strategies[0]"),
        ("augment", {"texts": [], "n": 0}, "n"),
        ("filter", {"pairs": [{"original": "a"}]}, "pairs[0].candidate"),
        ("phonetic/sounds-like?word=a&limit=0", None, "limit"),
        ("phonetic/related?category=zzqqxx", None, "category"),
    ],
)
def test_bad_input_names_its_field(stack, path, body, field):
    response = stack.http.request("GET" if body is None else "POST", f"/v1/{path}", json=body)
    assert response.status_code == 422
    assert response.headers["content-type"] == "application/problem+json"
    assert response.json()["detail"].startswith(f"{field}: ")


@pytest.mark.parametrize(
    ("content", "headers", "status", "message"),
    [
        (b'{"texts": ', {}, 422, "not valid JSON"),
        (b'{"texts": []}', {"Content-Type": "text/plain"}, 422, "Content-Type"),
        (b"[" * 100_000, {}, 413, "nested"),
        (b" " * (MAX_BODY_BYTES + 1), {}, 413, "limit"),
        (iter([b" " * MAX_BODY_BYTES, b" "]), {}, 413, "limit"),
        (b"{}", {"Origin": "https://elsewhere.example"}, 403, "Origin"),
        (b"{}", {"Sec-Fetch-Site": "cross-site"}, 403, "other sites"),
        (b"{}", {"Host": "elsewhere.example"}, 403, "Host"),
    ],
    ids=["json", "type", "nesting", "size", "chunked", "origin", "embedded", "host"],
)
def test_a_bad_request_is_refused_with_its_reason(stack, content, headers, status, message):
    headers = {"Content-Type": "application/json", **headers}
    response = stack.http.post("/v1/classify", content=content, headers=headers)
    assert (response.status_code, message in response.json()["detail"]) == (status, True)


def test_every_example_in_the_docs_page_works(stack):
    schema = stack.http.get("/openapi.json").json()
    tried = []
    for path, methods in schema["paths"].items():
        if "/jobs" in path:
            continue
        ((method, operation),) = methods.items()
        parameters = {each["name"]: each["schema"] for each in operation.get("parameters", [])}
        query = {name: each["example"] for name, each in parameters.items() if "example" in each}
        body = None
        if "requestBody" in operation:
            name = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"]
            body = schema["components"]["schemas"][name.rpartition("/")[2]]["examples"][0]
        response = stack.http.request(method, path, params=query, json=body)
        assert response.status_code == 200, path
        assert '"error"' not in response.text
        tried.append(path)
    assert len(tried) >= 15
    for address in re.findall(r'(?:src|href)="([^"]+)"', stack.http.get("/docs").text):
        assert address.startswith("/")
        assert stack.http.get(address).status_code == 200


def test_the_printed_curl_line_works(stack):
    _, url, _, header, _, body = shlex.split(re.search("curl .*", stack.log.read_text())[0])
    response = stack.http.post(url, content=body, headers=[tuple(header.split(": "))])
    assert response.json()["results"][0]["is_pun"]


def test_models_lists_what_runs(stack):
    models = {model["name"]: model for model in stack.http.get("/v1/models").json()["results"]}
    assert (models["gpt2"]["default"], models["distilgpt2"]["loaded"]) == (True, False)


def test_flower_and_the_logs_show_tasks_but_no_text(stack):
    stack.call("analyze", texts=["The quokka is a secretive marsupial."])
    stack.ask("sounds-like", word="quokka secretive")
    form = {"draw": 1, "start": 0, "length": 5000, "search[value]": ""}
    form |= {"order[0][column]": 0, "columns[0][data]": "name", "order[0][dir]": "asc"}

    login = ("punwright", (stack.folder / "data" / "flower-password").read_text())
    assert stack.http.get(f"{stack.flower}/tasks").status_code == 401

    def tasks():
        table = stack.http.post(f"{stack.flower}/tasks/datatable", data=form, auth=login).text
        return "classify.explain" in table and "phonetic.sounds_like" in table and table

    logs = "".join(log.read_text() for log in (stack.folder / "data" / "logs").iterdir())
    assert "classify.detect" in logs
    assert "secretive" not in until(tasks) + logs
