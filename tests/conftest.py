import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import expect, sync_playwright

from punwright.models.store import ModelStore
from punwright.settings import Settings
from punwright.topology import SERVICES, roles_of
from tests.stack import Site

hypothesis_settings.register_profile("quick", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("quick")

# Two test processes share the cores, and torch's threads would spin while they wait for one.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# A developer's own Redis and models must stay out of the tests; only the cache is shared.
os.environ["PUNWRIGHT_CACHE_DIR"] = str(Settings().cache_dir)
Settings.model_config["env_file"] = None
for name in [name for name in os.environ if name.startswith("PUNWRIGHT_")]:
    if name != "PUNWRIGHT_CACHE_DIR":
        del os.environ[name]


@pytest.fixture(scope="session")
def store():
    store = ModelStore(Settings(device="cpu"))
    for role in roles_of(*SERVICES):
        store.pull(role)
    return store


@pytest.fixture(scope="session")
def stack(store, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("stack")).up() as site:
        yield site


@pytest.fixture
def browser():
    """The system's Chromium, or else the one that `playwright install chromium` fetches."""
    system = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        if not (system or Path(playwright.chromium.executable_path).exists()):
            pytest.skip("needs Chromium")
        with playwright.chromium.launch(executable_path=system) as launched:
            yield launched
