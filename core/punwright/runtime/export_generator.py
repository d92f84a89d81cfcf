"""Converting a GPT-2 checkpoint to CTranslate2."""

from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter
from transformers import AutoTokenizer

from punwright.runtime.generator import STORED_AS, TOKENIZER_FILE
from punwright.runtime.network import quiet_transformers
from punwright.runtime.smoothing import PROBES, smooth_gpt2


class _Converter(TransformersConverter):  # type: ignore[misc]
    def load_model(self, model_class: Any, path: str, **options: Any) -> Any:
        model = model_class.from_pretrained(path, use_safetensors=True, **options)
        if model.config.model_type != "gpt2":
            raise ValueError(f"its architecture is {model.config.model_type}, not gpt2")
        smooth_gpt2(model, AutoTokenizer.from_pretrained(path).encode(" ".join(PROBES)))
        return model


def convert(source: Path, out: Path) -> None:
    quiet_transformers()
    for precision in STORED_AS.values():
        _Converter(str(source)).convert(str(out / precision), quantization=precision)
    AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(out / TOKENIZER_FILE))
