import csv
import json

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
    before = set(psutil.process_iter())
    done = Site(tmp_path).run("analyze", "jokes.txt", "-o", "out.json")
    assert done.returncode == 0, done.stderr
    assert [row["text"] for row in json.loads((tmp_path / "out.json").read_text())] == list(PUNS)
    new = alive(set(psutil.process_iter()) - before)
    assert not [p for p in new if {"punwright", "redis-server"} & {p.name(), *p.cmdline()}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", "missing.csv"], "there is no file 'missing.csv'"),
        (["analyze", "in.csv", "-o", "in.csv"], "names the input file"),
        (["analyze", "in.csv", "-o", "out.pdf"], "must end in"),
        (["analyze", "in.csv"], "needs a column called 'text'"),
        (["analyze", "???"], "has no words"),
        (["up", "--only", "phonetics"], "no service 'phonetics'"),
    ],
)
def test_a_mistake_gets_one_clear_line(stack, arguments, message):
    (stack.folder / "in.csv").write_text("a,b\n1,2\n")
    done = stack.run(*arguments)
    assert done.returncode == 1
    assert message in done.stderr
    assert done.stderr.count("\n") == 1
