import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas
import pytest

from punwright import AsyncClient, Client, GatewayError, InvalidInput
from punwright.limits import MAX_ITEMS
from tests.samples import PLAIN, PUNS
from tests.stack import ROOT

BANKER = next(iter(PUNS))


@pytest.fixture
def client(stack):
    with Client(str(stack.http.base_url)) as client:
        yield client


def test_a_long_list_is_split_and_a_data_frame_takes_the_results(client):
    texts = pandas.Series([*[BANKER, PLAIN[0]] * MAX_ITEMS, None])
    results = client.classify(texts)
    frame = pandas.DataFrame(results)
    assert list(frame.is_pun[:-1]) == [True, False] * MAX_ITEMS
    assert (frame.candidate_word[0], frame.error_code.iloc[-1]) == ("interest", "empty")
    assert (results[0].candidate.word, results.models) == ("interest", ["pun-roberta"])


def test_the_async_client_makes_the_same_calls(stack, client, tmp_path):
    async def main():
        async with AsyncClient(str(stack.http.base_url)) as other:
            job = await other.wait(await other.submit(ROOT / "examples/jokes.csv", "funniness"))
            await other.download(job, tmp_path / "out.csv")
            return await asyncio.gather(
                other.sounds_like("bass", syllables=1), other.analyze(BANKER)
            )

    words, (analysis,) = asyncio.run(main())
    assert words == client.sounds_like("bass", syllables=1)
    assert analysis.is_pun
    assert pandas.read_csv(tmp_path / "out.csv").score.between(0, 3).all()
    assert [path.name for path in tmp_path.iterdir()] == ["out.csv"]


def test_mistakes_raise_errors_that_name_them(client):
    with pytest.raises(InvalidInput, match="strategies"):
        client.augment("a", strategies=["magic"])
    with pytest.raises(GatewayError, match="no job") as raised:
        client.job("x?y")
    assert raised.value.status == 404


def test_429_and_503_are_retried_and_an_upload_is_sent_whole_each_time(tmp_path):
    statuses, seen = [429, 503, 422], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            seen.append((self.headers["Idempotency-Key"], b"Owl be back." in body))
            self.send_response(statuses.pop(0))
            self.send_header("Retry-After", "0")
            self.send_header("Content-Type", "application/problem+json")
            self.end_headers()
            self.wfile.write(json.dumps({"detail": f"{len(statuses)} left"}).encode())

    (tmp_path / "f.txt").write_text("Owl be back.")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            with pytest.raises(GatewayError, match="0 left"):
                Client(f"http://127.0.0.1:{server.server_port}").submit(
                    tmp_path / "f.txt", "classify"
                )
        finally:
            server.shutdown()
    assert seen == [(seen[0][0], True)] * 3


def test_the_environments_key_is_kept_from_other_gateways(monkeypatch):
    monkeypatch.setenv("PUNWRIGHT_GATEWAY_URL", "https://own.example")
    monkeypatch.setenv("PUNWRIGHT_API_KEY", secret := "s" * 32)

    def sent(*arguments):
        with Client(*arguments) as client:
            return client._http.headers.get("authorization", "").removeprefix("Bearer ")

    assert sent() == sent("https://own.example/") == sent("http://127.0.0.1:9") == secret
    assert sent("https://other.example") == sent("http://own.example") == ""
    assert sent("https://other.example", "theirs") == "theirs"
