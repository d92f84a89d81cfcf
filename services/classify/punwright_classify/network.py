"""The pun model in torch, as it is trained and as it runs on CUDA."""

import shutil
from pathlib import Path

from torch import Tensor, nn

from punwright.models.manifest import MANIFEST_FILE, SCREEN_FOLDER
from punwright.runtime.tuned import TunedNetwork

# Few of a text's tokens are its pun, so the pointer starts out saying so.
_POINTER_START = -3


class PunNetwork(TunedNetwork):
    task = "pun"
    # If not, the word heads only read what detection has taught the encoder.
    words_tune_encoder = True

    def make_heads(self, width: int) -> nn.ModuleDict:
        return nn.ModuleDict({"text": nn.Linear(width, 1), "token": nn.Linear(width, 2)})

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits: the text looks like a pun; a token is its word; that word sounds like another."""
        states = self.states(input_ids, attention_mask)
        tokens = self.heads["token"](states if self.words_tune_encoder else states.detach())
        looks_like_pun = self.heads["text"](states[:, 0])
        return looks_like_pun[:, 0], tokens[..., 0] + _POINTER_START, tokens[..., 1]


def convert(source: Path, out: Path) -> None:
    from punwright.runtime.export import export_encoder

    export_encoder(PunNetwork, source, out)
    shutil.copyfile(source / MANIFEST_FILE, out / MANIFEST_FILE)
    if (source / SCREEN_FOLDER).is_dir():
        (out / SCREEN_FOLDER).mkdir()
        convert(source / SCREEN_FOLDER, out / SCREEN_FOLDER)
