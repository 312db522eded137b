"""Save a training run, and take it up again. A run that is killed at any moment keeps its last checkpoint."""

import pickle
from pathlib import Path
from typing import Any

import torch
from peft import get_peft_model_state_dict, set_peft_model_state_dict

from aah_app.core.errors import AahError
from aah_app.files import replacing
from aah_app.models.tuned.folder import CARD_FILE, Card, read_card

CHECKPOINT_FILE = "checkpoint.pt"


def finished_already(out: Path, wanted: Card) -> Card | None:
    """The card of this very run if `out` holds its result. Anything else there is refused, never overwritten."""
    if out.exists() and not out.is_dir():
        raise AahError(f"--out: {out} is a file; name a folder.")
    card = read_card(out)
    if card is None:
        out.mkdir(parents=True, exist_ok=True)  # so that a folder which cannot be made is known before training
        if any(not path.name.startswith((CHECKPOINT_FILE, CARD_FILE, ".")) for path in out.iterdir()):
            raise AahError(f"{out} holds other files. Choose a new or empty --out folder.")
        return None
    _require_same_run(out, card, wanted)
    return card if card.finished else None


def restore(out: Path, wanted: Card, model: Any, optimizer: Any) -> Card:
    path = out / CHECKPOINT_FILE
    if not path.is_file():
        return wanted
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
        card = Card.model_validate_json(saved["card"])
    except (RuntimeError, OSError, EOFError, KeyError, ValueError, pickle.UnpicklingError) as error:
        raise AahError(f"{path} is damaged. Delete it to train from the start.") from error
    _require_same_run(out, card, wanted)
    set_peft_model_state_dict(model, saved["adapter"])
    optimizer.load_state_dict(saved["optimizer"])
    return card


def save(out: Path, card: Card, model: Any, optimizer: Any) -> None:
    """A checkpoint, or the adapter after the last step. The card comes last, since it declares the run finished."""
    if card.finished:
        if not (out / CARD_FILE).exists():  # marks the folder as this run's, should the next line be cut short
            _write_card(out, card.model_copy(update={"losses": []}))
        model.save_pretrained(out, save_embedding_layers=False)
    else:
        adapter = get_peft_model_state_dict(model, save_embedding_layers=False)
        with replacing(out / CHECKPOINT_FILE) as draft, draft.open("wb") as file:
            torch.save({"card": card.model_dump_json(), "adapter": adapter, "optimizer": optimizer.state_dict()}, file)
    _write_card(out, card)
    if card.finished:
        (out / CHECKPOINT_FILE).unlink(missing_ok=True)


def _write_card(out: Path, card: Card) -> None:
    with replacing(out / CARD_FILE) as draft:
        draft.write_bytes(card.model_dump_json(indent=1).encode())


def _require_same_run(out: Path, found: Card, wanted: Card) -> None:
    differences = [
        f"--{name.replace('_', '-')} was {value}"
        for name, value in found.recipe
        if value != getattr(wanted.recipe, name)
    ]
    if found.data_sha256 != wanted.data_sha256:
        differences.insert(0, "its rows were different")
    if differences:
        raise AahError(f"{out} holds another run: {', '.join(differences)}. Repeat that run, or choose a new --out.")
