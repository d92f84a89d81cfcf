import csv
import io
import json

import openpyxl
import pytest

from tests.samples import TEXTS
from tests.stack import until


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


def test_a_direct_call_overtakes_a_job_and_cancelling_keeps_finished_rows(stack):
    job_id = stack.submit("classify", "f.txt", "\n".join(TEXTS * 2000))
    until(lambda: stack.job(job_id)["done"])
    before = stack.job(job_id)["done"]
    stack.call("classify", texts=["Owl be back."])
    assert stack.job(job_id)["done"] - before <= 4 * 64
    assert stack.http.get(f"/v1/jobs/{job_id}/results").status_code == 409

    job = stack.http.post(f"/v1/jobs/{job_id}/cancel").json()
    rows = stack.download(job_id).json()
    assert (job["state"], len(rows)) == ("cancelled", 40_000)
    assert sum("is_pun" in row for row in rows) == job["done"] < 40_000

    assert stack.http.delete(f"/v1/jobs/{job_id}").status_code == 204
    assert stack.http.get(f"/v1/jobs/{job_id}").status_code == 404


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
