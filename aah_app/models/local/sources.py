"""What `local:REPO_OR_PATH` names, and where its GGUF file is kept. Nothing here touches the network."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from aah_app.core.scenario import Json
from aah_app.models.base import ModelError

DEFAULT_REPOSITORY = "HuggingFaceTB/SmolLM3-3B"
LIGHT_REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
READY_MADE = {DEFAULT_REPOSITORY: "ggml-org/SmolLM3-3B-GGUF"}
"""Four-bit builds, which are a third of the download and need no conversion."""
DOWNLOAD_SIZES = {DEFAULT_REPOSITORY: "1.9 GB", LIGHT_REPOSITORY: "3.4 GB"}
_HUB_NAME = re.compile(r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(?::(?P<variant>[\w./-]+))?", re.ASCII)


@dataclass(frozen=True)
class Source:
    name: str
    gguf: Path
    """The file to run. It exists once the model is prepared."""
    repository: str | None = None
    variant: str | None = None
    """Part of a file name in a GGUF repository, such as `Q8_0`."""
    folder: Path | None = None
    """Safetensors to convert."""


def cache_dir() -> Path:
    """Apart from AAH_HOME, so that every data folder shares one download. `AAH_MODEL_CACHE` overrides it."""
    override = os.environ.get("AAH_MODEL_CACHE")
    return Path(override).expanduser() if override else platformdirs.user_cache_path("aah", appauthor=False) / "models"


def default_repository() -> str:
    """What a bare `local` runs: the default model, or the light one while that is the only one here."""
    only_light = locate(LIGHT_REPOSITORY).gguf.exists() and not locate(DEFAULT_REPOSITORY).gguf.exists()
    return LIGHT_REPOSITORY if only_light else DEFAULT_REPOSITORY


def locate(source: str | None) -> Source:
    text = source or default_repository()
    path = Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if path.is_dir():
        return _folder(path.resolve())
    if path.is_file():
        return _file(path.resolve())
    hub = _HUB_NAME.fullmatch(text)
    if hub is None or hub["repository"].lower().endswith(".gguf"):
        raise ModelError(f"local:{text}: no such file or folder. Name a GGUF file, a model folder or OWNER/REPOSITORY.")
    gguf = cache_dir() / f"{re.sub('[/:]', '--', text)}.gguf"
    return Source(hub["repository"].partition("/")[2], gguf, hub["repository"], hub["variant"])


def _file(path: Path) -> Source:
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise ModelError(f"{path} is not a GGUF file. For safetensors, name the folder that holds them.")
    return Source(path.name, path)


def _folder(folder: Path) -> Source:
    weights = sorted(folder.glob("model*.safetensors"))
    if weights:
        # Training again into the same folder must not leave the old conversion in use.
        files = [*weights, *sorted(folder.glob("*.json")), *sorted(folder.glob("*.jinja"))]
        stamp = repr([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])
        digest = hashlib.sha256(stamp.encode()).hexdigest()[:12]
        return Source(folder.name, cache_dir() / f"{folder.name}-{digest}.gguf", folder=folder)
    ready = sorted(folder.glob("*.gguf"))
    if len(ready) == 1:
        return _file(ready[0])
    if ready:
        raise ModelError(f"{folder} holds several GGUF files. Name one of: {', '.join(file.name for file in ready)}.")
    raise ModelError(f"{folder} holds neither a GGUF file nor model.safetensors.")


def check_architecture(config: Json, name: str) -> None:
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    if config.get("model_type") not in ("llama", "smollm3"):
        problem = f"is a '{config.get('model_type')}' model"
    elif rope.get("rope_type", rope.get("type", "default")) != "default":
        problem = "uses scaled rotary positions"
    else:
        return
    raise ModelError(
        f"{name} {problem}, and AAH converts only plain Llama and SmolLM3. Name a GGUF build of it instead."
    )
