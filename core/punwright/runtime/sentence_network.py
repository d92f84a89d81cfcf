"""A sentence-transformers model, whole with its pooling, as a network for the runtime."""

from pathlib import Path

from sentence_transformers import SentenceTransformer
from torch import Tensor

from punwright.runtime.network import Network


class SentenceNetwork(Network):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model = SentenceTransformer(
            str(folder), device="cpu", model_kwargs={"use_safetensors": True}
        )
        self.tokenizer = self.model.tokenizer
        self.window = self.model.max_seq_length

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> tuple[Tensor]:
        features = self.model({"input_ids": input_ids, "attention_mask": attention_mask})
        return (features["sentence_embedding"],)


def convert(source: Path, out: Path) -> None:
    from punwright.runtime.export import export_encoder

    export_encoder(SentenceNetwork, source, out)
