"""Run a base model with or without an adapter: by llama.cpp where that is faster, and otherwise by torch."""

import tempfile
from hashlib import sha256
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from safetensors import SafetensorError

from aah_app.models.base import ModelError
from aah_app.models.local.convert import convert
from aah_app.models.local.runtime import Completion, Runtime, Watcher
from aah_app.models.local.sources import cache_dir, check_architecture
from aah_app.models.tuned.folder import WEIGHTS_FILE
from aah_app.models.tuned.loading import load_base, load_config


class TorchRuntime:
    """Any architecture, and a GPU where there is one. It has no grammars."""

    def __init__(self, base: str, adapter: Path | None, tokenizer: Any) -> None:
        device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self._model = merged(base, adapter, device).to(device).eval()
        self._tokenizer = tokenizer

    def complete(
        self, prompt: str, *, max_tokens: int, watcher: Watcher, temperature: float = 0, **options: Any
    ) -> Completion:
        given = self._tokenizer(prompt, add_special_tokens=False, return_tensors="pt").to(self._model.device)
        length, end = given["input_ids"].shape[1], self._tokenizer.eos_token_id
        drawing = {key: options[key] for key in ("top_p", "top_k") if key in options} | {"temperature": temperature}
        if "seed" in options:
            torch.manual_seed(options["seed"])

        def after_each_token(tokens: Any, _scores: Any) -> Any:
            so_far = self._tokenizer.decode(tokens[0, length:], skip_special_tokens=True)
            watcher.writing(so_far.rstrip("\ufffd"))  # a character may span several tokens
            return torch.tensor([watcher.unwanted.is_set()], device=tokens.device)

        try:
            [tokens] = self._model.generate(
                **given,
                **(drawing if temperature else {}),
                do_sample=bool(temperature),
                max_new_tokens=max_tokens,
                eos_token_id=end,
                pad_token_id=end,
                stopping_criteria=[after_each_token],
            )
        except (RuntimeError, IndexError) as error:
            raise ModelError(f"The model failed on a prompt of {length} tokens: {error}") from error
        written = tokens[length:].tolist()
        text = self._tokenizer.decode(written, skip_special_tokens=True)
        return Completion(text, written[-1] != end, length, len(written))

    def close(self) -> None:
        self._model = None


class GgufRuntime:
    """Eight-bit weights, converted once and kept in the model cache."""

    def __init__(self, base: str, adapter: Path | None, tokenizer: Any) -> None:
        self._runtime = Runtime(_converted(base, adapter, tokenizer))
        # llama.cpp adds the opening token wherever the tokenizer would, and the template has it already.
        self._opening = tokenizer.bos_token if tokenizer("")["input_ids"][:1] == [tokenizer.bos_token_id] else ""

    def complete(self, prompt: str, *, max_tokens: int, **options: Any) -> Completion:
        return self._runtime.complete(prompt.removeprefix(self._opening), max_tokens=max_tokens, **options)

    def close(self) -> None:
        self._runtime.close()


def open_runtime(base: str, adapter: Path | None, tokenizer: Any) -> TorchRuntime | GgufRuntime:
    config = load_config(base).to_dict()
    try:
        check_architecture(config, base)
        convertible = _has_byte_level_tokens(tokenizer)
    except ModelError:
        convertible = False
    kind = GgufRuntime if convertible and not torch.cuda.is_available() else TorchRuntime
    return kind(base, adapter, tokenizer)


def merged(base: str, adapter: Path | None, device: Any) -> Any:
    model = load_base(base, device)
    if adapter is None:
        return model
    from peft import PeftModel

    try:
        return PeftModel.from_pretrained(model, str(adapter)).merge_and_unload()
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise ModelError(f"The adapter in {adapter} is damaged, or does not fit {base}: {str(error)[:300]}") from error


def _has_byte_level_tokens(tokenizer: Any) -> bool:
    return tokenizer.is_fast and "ByteLevel" in str(tokenizer.backend_tokenizer.pre_tokenizer)


def _converted(base: str, adapter: Path | None, tokenizer: Any) -> Path:
    """Named by what it is made of, so that a folder that is trained anew never runs an old conversion."""
    own_files = [(file.name, file.stat().st_mtime_ns) for file in sorted(Path(base).glob("*.safetensors"))]
    weights = (adapter / WEIGHTS_FILE).read_bytes() if adapter else b""
    target = cache_dir() / f"tuned-{sha256(repr((base, own_files)).encode() + weights).hexdigest()[:16]}.gguf"
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            with tempfile.TemporaryDirectory(dir=target.parent, ignore_cleanup_errors=True) as scratch:
                merged(base, adapter, torch.device("cpu")).save_pretrained(scratch)
                tokenizer.save_pretrained(scratch)
                convert(Path(scratch), target, "Q8_0")
    return target
