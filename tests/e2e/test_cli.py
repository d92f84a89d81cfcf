import csv
import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.samples import PUNS
from tests.stack import ROOT, Site, alive

BANKER = next(iter(PUNS))


def test_analyze_uses_the_running_stack(stack):
    done = stack.run("analyze", BANKER)
    assert (done.returncode, done.stderr) == (0, "")
    assert "interest (homographic)" in done.stdout
    assert json.loads(stack.run("analyze", BANKER, "--json").stdout)["is_pun"]


def test_analyze_prints_a_files_results_as_json_lines(stack):
    done = stack.run("analyze", ROOT / "examples" / "jokes.csv")
    with (ROOT / "examples" / "jokes.csv").open(newline="", encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    assert [json.loads(line)["text"] for line in done.stdout.splitlines()] == texts


def test_analyze_starts_a_stack_for_the_length_of_the_command(store, tmp_path):
    (tmp_path / "jokes.txt").write_text("\n".join(PUNS))
    done = Site(tmp_path, TMPDIR=str(tmp_path)).run("analyze", "jokes.txt", "-o", "out.json")
    assert done.returncode == 0, done.stderr
    assert [row["text"] for row in json.loads((tmp_path / "out.json").read_text())] == list(PUNS)
    # Every part works in the command's folder, and Redis in a temporary one inside it.
    everyone = psutil.process_iter(["cwd"])
    left = alive(p for p in everyone if Path(p.info["cwd"] or "").is_relative_to(tmp_path))
    assert not [p for p in left if {"punwright", "redis-server"} & {p.name(), *p.cmdline()}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", "missing.csv"], "there is no file 'missing.csv'"),
        (["analyze", "in.csv", "-o", "in.csv"], "names the input file"),
        (["analyze", "in.csv", "-o", "out.pdf"], "must end in"),
        (["analyze", "in.csv"], "needs a column called 'text'"),
        (["analyze", "???"], "has no words"),
        (["classify", "in.csv", "--column", "a", "--field", "verdict"], "there is no 'verdict'"),
        (["jobs", "show", "x"], "there is no job"),
        (["sounds-like", "a", "--with", "colour=red"], "colour"),
        (["up", "--only", "phonetics"], "no service 'phonetics'"),
    ],
)
def test_a_mistake_gets_one_clear_line(stack, arguments, message):
    (stack.folder / "in.csv").write_text("a,b\n1,2\n")
    done = stack.run(*arguments)
    assert done.returncode == 2
    assert message in done.stderr
    assert done.stderr.count("\n") == 1


def test_lines_go_in_and_json_comes_out_and_check_sets_the_exit_code(stack):
    done = stack.run("classify", "--json", "--check", input=f"{BANKER}\r\n\nThe bus is late.\n")
    assert [json.loads(line)["is_pun"] for line in done.stdout.splitlines()] == [True, False]
    assert (done.returncode, stack.run("classify", "--check", "The bus is late.").returncode) == (
        4,
        0,
    )


def test_a_table_shows_markup_and_escapes_as_text(stack):
    done = stack.run("funniness", "[bold]Owl[/bold] \x1b[2J be back :smile:")
    assert "[bold]Owl[/bold] \ufffd[2J be back :smile:" in done.stdout


def test_a_job_outlives_the_command_that_submits_it(stack):
    job_id = stack.run(
        "jobs", "submit", "funniness", ROOT / "examples" / "jokes.csv"
    ).stdout.strip()
    assert "succeeded" in stack.run("jobs", "wait", job_id).stdout
    rows = stack.run("jobs", "results", job_id, "--field", "grade=score").stdout.splitlines()
    assert {tuple(json.loads(row)) for row in rows} == {("grade",)}


def test_no_gateway_has_an_exit_code_of_its_own(tmp_path):
    done = Site(tmp_path).run("jobs", "list")
    assert (done.returncode, "punwright up" in done.stderr) == (3, True)


def test_doctor_passes_a_healthy_stack(stack):
    done = stack.run("doctor")
    assert (done.returncode, "classify: 1 ready" in done.stdout) == (0, True)


def test_help_and_completion_load_no_heavy_library(tmp_path):
    code = "import sys, punwright.cli; print({'pydantic', 'httpx', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
    asked = {
        "_PUNWRIGHT_COMPLETE": "complete_bash",
        "COMP_WORDS": "punwright sug",
        "COMP_CWORD": "1",
    }
    assert Site(tmp_path, **asked).run().stdout == "suggest\n"
