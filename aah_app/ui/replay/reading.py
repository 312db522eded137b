"""The list of sessions, one session, and what its model was sent."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response

from aah_app.core.errors import NotFound
from aah_app.core.origins import ORIGINS
from aah_app.core.scenario import NOISE_LEVELS, SETTINGS, Json
from aah_app.scoring.causes import CAUSES
from aah_app.seams import DATASETS
from aah_app.store import search
from aah_app.store.bundled_recordings import caption_of
from aah_app.ui.context import App
from aah_app.ui.responses import AsciiJson
from aah_app.views.replay import replay_view, request_steps, sent
from aah_app.workbench import forks


def filter_in(request: Request) -> search.Filter:
    return [pair for pair in request.query_params.multi_items() if pair[0] not in ("before", "after", "names")]


def add_routes(routes: APIRouter, app: App) -> None:
    bench, store = app.bench, app.bench.store

    def titled(row: Json) -> Json:
        caption = caption_of(store.state(row["id"])) if row["origin"] == "bundled" else None
        return row | {"title": caption and caption.title, "cause": CAUSES.get(row["cause"])}

    @routes.get("/sessions")
    def sessions(request: Request, before: Annotated[int | None, Query(ge=0, lt=2**63)] = None) -> Response:
        page = search.find(store, filter_in(request), before)
        return AsciiJson({"rows": [titled(row) for row in page.rows], "older": page.older})

    @routes.get("/count")
    def count(request: Request) -> Response:
        """Apart from the list, which does not wait for it in a large database."""
        condition, parameters = search.where(filter_in(request))
        [row] = store.query(f"SELECT count(*) AS sessions FROM sessions WHERE {condition}", parameters)
        return AsciiJson(row)

    @routes.get("/choices")
    def choices() -> Response:
        found = {column: search.choices(store, column) for column in ("model", "helper_name")}
        found["tag"] = search.tags(store)
        return AsciiJson(
            found | {"cause": CAUSES, "setting": SETTINGS, "noise": NOISE_LEVELS, "origin": [*ORIGINS, *DATASETS]}
        )

    @routes.get("/doubtful")
    def doubtful(request: Request, after: str = "") -> Response:
        following, others = search.next_doubtful(store, filter_in(request), after)
        return AsciiJson({"next": following, "others": others})

    @routes.get("/session")
    def session(s: str) -> Response:
        state = store.state(s)
        view = replay_view(state)
        related = [view[key] for key in ("parent", "answers_from") if view[key] and store.has(view[key])]
        forking = {
            "obstacle": forks.obstacle(state),
            "inherited_model": forks.inherited_model(bench, state),
            "models": [choice._asdict() for choice in bench.models.choices()],
            "has_scenario": not state.toolbox or bench.catalog.scenario(state.started.scenario) is not None,
            "has_help": state.config.helper != "none",
        }
        return AsciiJson(
            view
            | {
                "own": store.is_own(s),
                "task": state.task_key,
                "skipped": state.ended is not None and state.ended.reason == "skipped",
                "related": related,
                "forks": search.find(store, [("parent", state.id)]).rows,
                "forking": forking,
            }
        )

    @routes.get("/sent")
    def request_at(s: str, step: int) -> Response:
        state = store.state(s)
        if step not in request_steps(state):
            raise NotFound(f"Step {step} of this session is not a model's reply.")
        return AsciiJson(sent(state, step))
