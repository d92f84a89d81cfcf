import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import pytest

from tests.samples import TEXTS


def as_csv(*rows):
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


def test_an_analyze_job_gives_every_row_its_result_in_order(stack):
    texts = [*TEXTS * 7, ""]
    job_id = stack.submit("analyze", "jokes.csv", as_csv(("id", "text"), *enumerate(texts)))
    rows = [json.loads(line) for line in stack.download(job_id, "jsonl").text.splitlines()]

    assert [(row["id"], row["text"]) for row in rows] == [(str(n), t) for n, t in enumerate(texts)]
    assert list(rows[0]) == [
        "id",
        "text",
        "is_pun",
        "probability",
        "candidate",
        "funniness",
        "sounds_like",
    ]
    assert rows[-1]["error"]["code"] == "empty"
    for row, direct in zip(rows, stack.call("analyze", texts=TEXTS) * 7, strict=False):
        assert row["probability"] == pytest.approx(direct["probability"], abs=0.2)
        assert row["funniness"] == pytest.approx(direct["funniness"], abs=0.1)
    job = stack.job(job_id)
    assert (job["state"], job["total"], job["done"], job["failed"]) == ("succeeded", 141, 141, 1)
    assert "pun-roberta" in [model["name"] for model in job["models"]]
    assert job in stack.http.get("/v1/jobs").json()["results"]


def test_tables_keep_text_as_text_and_clashing_columns_apart(stack):
    content = as_csv(("text", "probability", "n"), ("=SUM(A1) café", "007", "-5"))
    job_id = stack.submit("classify", "f.csv", content)

    (row,) = csv.DictReader(io.StringIO(stack.download(job_id, "csv").content.decode("utf-8-sig")))
    assert (row["text"], row["input_probability"], row["n"]) == ("'=SUM(A1) café", "007", "-5")
    assert row["candidate_word"] in row["text"]

    sheet = openpyxl.load_workbook(io.BytesIO(stack.download(job_id, "xlsx").content)).active
    assert [cell.value for cell in sheet[1]] == list(row)
    assert [(c.value, c.data_type) for c in sheet[2][:2]] == [("=SUM(A1) café", "s"), ("007", "s")]
    assert stack.download(job_id).json()[0]["text"] == "=SUM(A1) café"


@pytest.mark.parametrize(
    ("operation", "name", "content", "field"),
    [
        ("funniness", "f.csv", "original,edit\nMayor opens <bridge/>,zoo\n", "score"),
        ("funniness", "f.txt", "Owl be back.\n", "score"),
        ("filter", "f.json", '[{"original": "a cat", "candidate": "a dog"}]', "similarity"),
    ],
)
def test_the_other_operations_run_as_jobs(stack, operation, name, content, field):
    (row,) = stack.download(stack.submit(operation, name, content)).json()
    assert 0 < row[field] < 3


def test_a_workbook_gives_just_its_puns_best_first(stack):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["Our slogans"], [], ["No", "Slogan"], *enumerate(TEXTS[::-1])]:
        book.active.append(row)
    book.save(saved)
    job_id = stack.submit("classify", "f.xlsx", saved.getvalue())
    puns = [row for row in stack.download(job_id).json() if row["is_pun"]]
    flagged = stack.http.get(f"/v1/jobs/{job_id}/results?flagged=true&format=json").json()
    assert flagged == sorted(puns, key=lambda row: -row["probability"])
    assert 0 < len(flagged) == stack.job(job_id)["counts"]["verdicts"]["pun"] < len(TEXTS)


def test_semeval_xml_becomes_a_run_file(stack):
    words = ["I", "used", "to", "be", "a", "banker", ",", "but", "I", "lost", "interest", "."]
    marked = "".join(f'<word id="hom_7_{n}">{word}</word>' for n, word in enumerate(words, 1))
    (stack.folder / "task.xml").write_text(f'<corpus><text id="hom_7">{marked}</text></corpus>')
    fields = ("id", "word:={id}_{candidate_number}", "pun=is_pun", "run:=mine")
    options = ["--labels", "1,0", "--no-header", *(f"--field={field}" for field in fields)]
    assert stack.run("classify", "task.xml", "-o", "run.tsv", *options).returncode == 0
    assert (stack.folder / "run.tsv").read_text() == "hom_7\thom_7_11\t1\tmine\n"


def test_ranking_reads_both_humicroedit_layouts(stack):
    taxes, firms = "Senate cuts <taxes/> for small firms", "Senate cuts taxes for small <firms/>"
    header = ("id", "original1", "edit1", "original2", "edit2", "label")
    pairs = as_csv(header, (1, taxes, "costs", firms, "penguins", 2), (2, taxes, "a", "b", "c", 1))
    right, unmarked = stack.download(stack.submit("rank", "f.csv", pairs)).json()
    assert (right["funniest"], unmarked["error"]["row"]) == (2, 3)

    others = [(f"Mayor opens <bridge/> {n}", "zoo") for n in range(70)]
    rows = as_csv(("original", "edit"), (taxes, "costs"), *others, (firms, "penguins"), ("a", "b"))
    *ranked, unmarked = stack.download(stack.submit("rank", "f.csv", rows)).json()
    assert [(row["rank"], row["edits"]) for row in ranked] == [(2, 2), *[(1, 1)] * 70, (1, 2)]
    assert unmarked["error"]["code"] == "invalid"


def test_an_idempotency_key_gives_one_job_for_one_file(stack):
    def post(content):
        form = {"data": {"operation": "classify"}, "files": {"file": ("f.txt", content)}}
        return stack.http.post("/v1/jobs", headers={"Idempotency-Key": "once"}, **form)

    with ThreadPoolExecutor() as pool:
        assert len({answer.json()["id"] for answer in pool.map(post, ["Owl be back."] * 4)}) == 1
    assert post("Bees hum.").status_code == 409


def test_events_follow_a_job_to_its_end(stack):
    job_id = stack.submit(
        "analyze", "f.txt", "\n".join(f"{n} {t}" for n in range(9) for t in TEXTS)
    )
    with stack.http.stream("GET", f"/v1/jobs/{job_id}/events") as response:
        events = [json.loads(line[6:]) for line in response.iter_lines() if line]
    assert response.headers["content-type"].startswith("text/event-stream")
    assert [event["done"] for event in events] == sorted(event["done"] for event in events)
    assert (events[-1]["state"], events[-1]["done"]) == ("succeeded", 180)


@pytest.mark.parametrize(
    ("operation", "content", "options", "start"),
    [
        ("guess", "text\na", "{}", "operation: "),
        ("classify", "a,b\n1,2", "{}", "file: "),
        ("classify", "text\na", "{oops", "options: "),
        ("classify", "text\na", '{"threshold": 7}', "options.threshold: "),
    ],
)
def test_a_bad_submission_names_its_field(stack, operation, content, options, start):
    response = stack.post_job(operation, "f.csv", content, options)
    assert response.status_code == 422
    assert response.json()["detail"].startswith(start)
