"""A classifier behind HTTP.

Usage: python -m alternatives.servers fastapi PORT | litserve PORT BATCH WORKERS
"""

import sys

import litserve
import uvicorn
from fastapi import FastAPI

from alternatives.encoders import bare_onnx, bert_pipeline
from punwright.settings import load_settings


class Batched(litserve.LitAPI):
    """On the int8 graph, which is the fastest model that it can be given here."""

    def setup(self, device):
        self.run = bare_onnx(settings := load_settings(), max(settings.cores // self.workers, 1))

    def decode_request(self, request):
        return {"text": request["texts"][0]}

    def predict(self, items):
        return self.run(items, 8)

    def encode_response(self, logits):
        return {"results": [logits]}


def plain_app():
    app, run = FastAPI(), bert_pipeline(load_settings())

    # On the event loop: each thread of FastAPI's pool would start torch threads of its own.
    @app.post("/v1/classify")
    async def classify(request: dict):
        return {"results": run([{"text": text} for text in request["texts"]], 1)}

    app.get("/health")(lambda: "ok")
    return app


if __name__ == "__main__":
    kind, port = sys.argv[1], int(sys.argv[2])
    if kind == "fastapi":
        uvicorn.run(plain_app(), port=port, log_level="error")
    else:
        batch, workers = map(int, sys.argv[3:])
        api = Batched(max_batch_size=batch, batch_timeout=0.005, api_path="/v1/classify")
        api.workers = workers
        litserve.LitServer(api, accelerator="cpu", workers_per_device=workers).run(
            host="127.0.0.1", port=port, log_level="error", generate_client_file=False
        )
