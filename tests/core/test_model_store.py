import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from punwright.errors import SetupError
from punwright.lexicon.vectors import WordVectors
from punwright.models import catalog
from punwright.models.entry import Entry
from punwright.models.manifest import MANIFEST_FILE, Manifest
from punwright.models.store import ModelStore
from punwright.settings import Settings, load_settings


@pytest.fixture
def refusing_hub(monkeypatch, tmp_path):
    requests = []

    class Refuse(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(403)

    with HTTPServer(("127.0.0.1", 0), Refuse) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        yield requests
        server.shutdown()


def test_a_refused_first_choice_gives_way_once(refusing_hub, tmp_path, monkeypatch, capfd):
    (tmp_path / "second").mkdir()
    entries = [
        Entry(name="first", role="tagger", hub="nobody/first"),
        Entry(name="second", role="tagger", path=tmp_path / "second"),
    ]
    monkeypatch.setattr(catalog, "built_in", lambda: entries)
    store = ModelStore(Settings(cache_dir=tmp_path / "cache"))

    store.pull("tagger")
    asked = len(refusing_hub)
    store.pull("tagger")

    assert store.default("tagger").name == "second"
    assert len(refusing_hub) == asked > 0
    assert capfd.readouterr().err.count("the hub refuses nobody/first") == 1


@pytest.mark.parametrize("header", ["2 2\n", ""], ids=["word2vec", "glove"])
def test_a_users_vectors_are_converted_again_only_when_they_change(tmp_path, header):
    pytest.importorskip("gensim")
    file = tmp_path / "mine.txt"
    file.write_text(f"{header}fish 3 4\nParis 0 2\n")
    entry = Entry(name="mine", role="vectors", path=file)
    store = ModelStore(
        Settings(cache_dir=tmp_path, models=[entry], default_models={"vectors": "mine"})
    )
    store.pull("vectors")
    vectors = WordVectors(store.default("vectors").folder)
    assert vectors["fish"].tolist() == pytest.approx([0.6, 0.8])
    assert "paris" in vectors

    file.write_text(f"{header}fish 4 3\nParis 0 2\n")
    with pytest.raises(SetupError, match="punwright models pull"):
        store.default("vectors")


def test_a_failed_conversion_names_the_model_and_leaves_nothing(tmp_path):
    (tmp_path / "junk.txt").write_text("not vectors at all\n")
    entry = Entry(name="junk", role="vectors", path=tmp_path / "junk.txt")
    store = ModelStore(
        Settings(cache_dir=tmp_path, models=[entry], default_models={"vectors": "junk"})
    )
    with pytest.raises(SetupError, match="junk cannot serve as the vectors model"):
        store.pull("vectors")
    assert not [path for path in (tmp_path / "models").iterdir() if path.is_dir()]


def test_weights_from_a_later_release_are_refused_by_version(tmp_path):
    (tmp_path / MANIFEST_FILE).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(SetupError, match="format version 99"):
        Manifest.read(tmp_path, "pun")


@pytest.mark.parametrize(("name", "value"), [("DEVICE", "tpu"), ("MODELS", "{oops")])
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"PUNWRIGHT_{name}", value)
    with pytest.raises(SetupError, match=f"(?i){name}"):
        load_settings()
