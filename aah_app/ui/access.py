"""Who is asking, and what they may do. `gate.py` works out the first for every request."""

import hashlib
import os
import secrets
from pathlib import Path
from typing import Literal, NamedTuple

from fastapi import Request, Response
from itsdangerous import BadData, URLSafeTimedSerializer
from starlette.requests import HTTPConnection

from aah_app.core.errors import AahError
from aah_app.store.database import storable
from aah_app.store.links import live_link
from aah_app.store.sessions import Store
from aah_app.ui.context import App
from aah_app.ui.responses import AsciiJson

Role = Literal["researcher", "annotator", "audience", "nobody"]

IDENTITIES = "aah.identities"
"""The key in a request's scope of all that its sender is logged in as."""

_LOGIN_SECONDS = 30 * 24 * 3600


class Identity(NamedTuple):
    role: Role
    name: str = ""
    study: str = ""
    link: str = ""
    """The hash of the link that this login came from."""


class Denied(AahError):
    """The sender does not have a role that the route allows."""


class Rule:
    def __init__(self, roles: tuple[Role, ...]) -> None:
        self.roles = roles

    async def __call__(self, request: Request) -> Identity:
        held = {identity.role: identity for identity in identities_of(request)}
        for role in self.roles:
            if role in held:
                return held[role]
        if "nobody" in self.roles:
            return Identity("nobody")
        raise Denied


def allow(*roles: Role) -> Rule:
    """A route's rule. It gives the first of these roles that the sender has; `nobody` lets everyone in."""
    return Rule(roles)


def identities_of(request: HTTPConnection) -> list[Identity]:
    return request.scope.get(IDENTITIES, [])


class Logins:
    """Signed cookies, one for each role, so that a researcher can try an annotator's link and stay logged in."""

    def __init__(self, store: Store) -> None:
        self._store = store
        key = _signing_key(Path(f"{store.path}-key"))
        self._signer = URLSafeTimedSerializer(key, signer_kwargs={"digest_method": hashlib.sha256})
        # Cookies ignore ports, so two servers on one machine need different names.
        self._prefix = f"aah-{hashlib.sha256(b'name' + key).hexdigest()[:8]}"

    def cookie(self, identity: Identity) -> tuple[str, str]:
        return f"{self._prefix}-{identity.role}", self._signer.dumps([storable(identity.name), identity.link])

    def read(self, cookies: dict[str, str]) -> list[Identity]:
        roles: tuple[Role, ...] = ("researcher", "annotator", "audience")
        found = (self._read(role, cookies.get(f"{self._prefix}-{role}", "")) for role in roles)
        return [identity for identity in found if identity]

    def _read(self, role: Role, cookie: str) -> Identity | None:
        try:
            name, digest = self._signer.loads(cookie, max_age=_LOGIN_SECONDS)
        except BadData:
            return None
        if role == "audience":
            return None if digest else Identity(role, name)
        link = live_link(self._store, digest)
        return Identity(role, link.name, link.study, digest) if link and link.role == role else None


def _signing_key(path: Path) -> bytes:
    """Kept beside the database and not in it, so that a shared copy of the data lets nobody log in."""
    if not path.exists() or not path.stat().st_size:
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
            file.write(secrets.token_hex(32).encode())
    return path.read_bytes()


def sign_in(response: Response, request: Request, app: App, identity: Identity) -> None:
    """Log the sender in. A researcher or annotator needs `identity.link`; the audience needs only a name."""
    name, value = Logins(app.bench.store).cookie(identity)
    secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    response.set_cookie(name, value, max_age=_LOGIN_SECONDS, httponly=True, samesite="lax", secure=secure)


def signed_out(app: App, role: Role) -> Response:
    response = AsciiJson({})
    response.delete_cookie(Logins(app.bench.store).cookie(Identity(role))[0])
    return response
