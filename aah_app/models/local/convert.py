"""Convert a Llama or SmolLM3 safetensors folder to GGUF, without torch."""

import json
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal

from aah_app.core.scenario import Json
from aah_app.models.base import ModelError
from aah_app.models.local.sources import check_architecture

Quantisation = Literal["Q4_0", "Q8_0", "F16"]
_FLOATS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_ROWS_AT_ONCE = 256


def convert(
    folder: Path, target: Path, quantisation: Quantisation = "Q4_0", progress: Callable[[float], None] | None = None
) -> Path:
    """Write the model in `folder` to `target`, which appears whole or not at all."""
    partial = target.with_name(target.name + ".partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        check_architecture(config, str(folder))
        with closing(gguf.GGUFWriter(partial, config["model_type"])) as writer:
            _add_settings(writer, config)
            _add_tokenizer(writer, folder, config["vocab_size"])
            wanted = gguf.GGMLQuantizationType[quantisation]
            _write_tensors(writer, folder, config, wanted, progress or (lambda _: None))
        return partial.replace(target)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"{error} is missing from its files" if isinstance(error, KeyError) else error
        raise ModelError(f"Could not convert the model in {folder}: {cause}") from error
    finally:
        partial.unlink(missing_ok=True)


def _add_settings(writer: gguf.GGUFWriter, config: Json) -> None:
    heads = config["num_attention_heads"]
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads") or heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    rope = config.get("rope_parameters") or config
    writer.add_rope_freq_base(rope.get("rope_theta", 10000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    tokens = [f"[PAD{number}]" for number in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    known = [(number, text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()]
    for added in tokenizer.get("added_tokens", []):
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        known.append((added["id"], added["content"], kind))
    for number, text, kind in known:
        if number < size:
            tokens[number], kinds[number] = text, kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_splitting_rule(tokenizer.get("pre_tokenizer") or {}))
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True, n_vocab=size).add_to_gguf(writer, quiet=True)


def _splitting_rule(pre_tokenizer: Json) -> str:
    """llama.cpp's name for the way text is split before BPE. A wrong one would spoil the model silently."""
    steps = pre_tokenizer.get("pretokenizers", [pre_tokenizer])
    kinds = [step.get("type") for step in steps]
    if kinds == ["Digits", "ByteLevel"]:
        return "smollm"
    if kinds == ["ByteLevel"]:
        return "gpt-2"
    if kinds == ["Split", "ByteLevel"] and r"\p{N}{1,3}" in steps[0]["pattern"].get("Regex", ""):
        return "llama-bpe"
    raise ValueError("its tokenizer is of a kind that AAH cannot convert. Name a GGUF build of it instead.")


def _write_tensors(
    writer: gguf.GGUFWriter,
    folder: Path,
    config: Json,
    wanted: gguf.GGMLQuantizationType,
    progress: Callable[[float], None],
) -> None:
    """One tensor is in memory at a time."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    plan = []
    for file in sorted(folder.glob("model*.safetensors")):
        for source_name, tensor in SafetensorsLocal(file).tensors.items():
            if source_name.endswith("inv_freq"):
                continue
            name = names.get_name(source_name, try_suffixes=(".weight", ".bias"))
            if name is None or tensor.dtype not in _FLOATS:
                raise ValueError(f"{file.name} has the unsupported tensor {source_name} ({tensor.dtype})")
            kind = _kind(name, tensor.shape, wanted)
            size = int(np.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind)))
            writer.add_tensor_info(name, tensor.shape, np.dtype(np.float32), size, raw_dtype=kind)
            plan.append((name, tensor, kind))
    if not plan:
        raise ValueError("it has no model.safetensors")
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    heads = config["num_attention_heads"]
    rotated = {"attn_q": heads, "attn_k": config.get("num_key_value_heads") or heads}
    for done, (name, tensor, kind) in enumerate(plan, 1):
        data = tensor.mmap_bytes().view(_FLOATS[tensor.dtype]).reshape(tensor.shape)
        if count := rotated.get(name.split(".")[-2]):
            # transformers keeps the two halves of each rotary pair apart; llama.cpp wants them side by side.
            data = data.reshape(count, 2, -1, *data.shape[1:]).swapaxes(1, 2).reshape(data.shape)
        rows = range(0, len(data), _ROWS_AT_ONCE)
        parts = [gguf.quantize(_float32(data[row : row + _ROWS_AT_ONCE]), kind) for row in rows]
        writer.write_tensor_data(np.concatenate(parts))
        progress(done / len(plan))


def _kind(name: str, shape: tuple[int, ...], wanted: gguf.GGMLQuantizationType) -> gguf.GGMLQuantizationType:
    kinds = gguf.GGMLQuantizationType
    if len(shape) == 1:
        return kinds.F32
    if shape[-1] % gguf.GGML_QUANT_SIZES[wanted][0]:
        return kinds.F16
    # Four bits cost most accuracy in the layer that picks the next token.
    return kinds.Q8_0 if wanted == kinds.Q4_0 and name.startswith(("token_embd", "output.")) else wanted


def _float32(data: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    plain = np.asarray(data)
    return (plain.astype(np.uint32) << 16).view(np.float32) if plain.dtype == np.uint16 else plain.astype(np.float32)
