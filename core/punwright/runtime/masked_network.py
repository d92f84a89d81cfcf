"""A masked language model in torch, cut down to predict one position per text."""

from pathlib import Path

import torch
from torch import Tensor
from transformers import AutoModelForMaskedLM, AutoTokenizer

from punwright.runtime.masked_lm import MASK_FILE
from punwright.runtime.network import Network, tokenizer_and_window


class MaskedNetwork(Network):
    extra_inputs = ("focus",)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        model = AutoModelForMaskedLM.from_pretrained(
            folder, use_safetensors=True, dtype=torch.float32
        )
        heads = [child for child in model.children() if child is not model.base_model]
        if len(heads) != 1:
            raise ValueError("it needs a single head, as BERT and RoBERTa have")
        self.encoder, self.head = model.base_model, heads[0]
        self.tokenizer, self.window = tokenizer_and_window(folder)

    def forward(self, input_ids: Tensor, attention_mask: Tensor, focus: Tensor) -> tuple[Tensor]:
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask)[0]
        weights = (focus / focus.sum(1, keepdim=True)).to(states.dtype)
        masked = (states * weights[..., None]).sum(1, keepdim=True)
        return (self.head(masked)[:, 0].float().log_softmax(-1),)


def convert(source: Path, out: Path) -> None:
    from punwright.runtime.export import export_encoder

    export_encoder(MaskedNetwork, source, out)
    (out / MASK_FILE).write_text(str(AutoTokenizer.from_pretrained(source).mask_token_id))
