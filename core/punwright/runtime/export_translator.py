"""Converting a Marian, PEGASUS or T5 checkpoint to CTranslate2."""

import shutil
from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter
from transformers import AutoConfig, AutoTokenizer

from punwright.runtime.generator import STORED_AS, TOKENIZER_FILE
from punwright.runtime.network import quiet_transformers
from punwright.runtime.translator import INFO_FILE, PIECE_FILES, TranslatorInfo

# PEGASUS's paraphraser has 60 positions; the others lose their way long before their limit.
_LONGEST_WINDOW = 96


def convert(source: Path, out: Path, pickled: bool = False) -> None:
    class Converter(TransformersConverter):  # type: ignore[misc]
        def load_model(self, model_class: Any, path: str, **options: Any) -> Any:
            if options["config"].model_type == "pegasus":
                # transformers builds PEGASUS this way whatever the config says; the converter asks.
                options["config"].update({"normalize_before": True, "normalize_embedding": False})
            only_safe = None if pickled else True
            return model_class.from_pretrained(path, use_safetensors=only_safe, **options)

    quiet_transformers()
    config = AutoConfig.from_pretrained(source)
    info = TranslatorInfo(
        architecture=config.model_type,
        window=min(getattr(config, "max_position_embeddings", _LONGEST_WINDOW), _LONGEST_WINDOW),
    )
    for precision in STORED_AS.values():
        Converter(str(source)).convert(str(out / precision), quantization=precision)
    if info.architecture == "marian":
        for name in PIECE_FILES:
            shutil.copyfile(source / name, out / name)
    else:
        AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(out / TOKENIZER_FILE))
    (out / INFO_FILE).write_text(info.model_dump_json())
