import subprocess
import sys
from pathlib import Path


def test_schemathesis_finds_no_server_error(stack, tmp_path):
    done = subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run"),
            f"{stack.http.base_url}/openapi.json",
            *("--checks", "not_a_server_error", "--phases", "fuzzing", "--seed", "1"),
            *("--max-examples", "15", "--request-timeout", "120", "--no-color"),
            *("--suppress-health-check", "all", "--generation-database", "none"),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    paths = stack.http.get("/openapi.json").json()["paths"]
    assert f"Tested: {sum(map(len, paths.values()))}" in done.stdout
