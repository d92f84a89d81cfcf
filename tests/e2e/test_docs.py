"""The manual's examples: each `sh` or `python` block that follows an `example` comment."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.stack import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"<!-- example -->\n```(sh|python)\n(.*?)```", re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_a_pages_examples_run_in_order(stack, page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = f"{Path(sys.executable).parent}:{stack.environment['PATH']}"
    for language, code in EXAMPLE.findall(page.read_text()):
        code = code.replace("http://127.0.0.1:8000", str(stack.http.base_url))
        code = code.replace("scripts/punwright", "punwright").replace(
            "curl ", "curl --fail-with-body "
        )
        command = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
        environment = stack.environment | {"PATH": path}
        done = subprocess.run(
            [*command, code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, code + done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
