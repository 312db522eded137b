"""What may be a key, and so must never be hashed.

It takes more for a key than `secrets` does, since a false alarm here garbles no result.
"""

import os
import re
from collections.abc import Collection
from urllib.parse import urlsplit

_CALLED_SECRET = re.compile(
    r"(KEYS?|TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|AUTH|AUTHORIZATION|BEARER|COOKIE|WEBHOOK"
    r"|(?<![a-z])(PASS|PAT|PWD|PIN))(?![a-z])",
    re.IGNORECASE,
)
_LOOKS_SECRET = re.compile(r"(sk-|gsk_|xai-|hf_|gh[pos]_|github_pat_|AIza|Bearer )\S{8,}\Z")
_SHORTEST_KEY = 8


def is_called_secret(name: str) -> bool:
    return bool(_CALLED_SECRET.search(name))


def keys_in_use(key_variables: Collection[str] = ()) -> set[str]:
    named = (value for name, value in os.environ.items() if name in key_variables or is_called_secret(name))
    return {value.strip() for value in named if len(value.strip()) >= _SHORTEST_KEY}


def looks_like_a_key(text: str) -> bool:
    return bool(_LOOKS_SECRET.match(text))


def address_of(url: str) -> str:
    """Without the user name, password and query."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return f"{parts.netloc.rpartition('@')[2]}{parts.path}"
