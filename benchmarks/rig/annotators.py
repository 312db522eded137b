"""Scripted annotators, who make the requests that the annotator's page makes, and remember what they were told."""

import asyncio
import json
import time
from collections import Counter
from contextlib import asynccontextmanager, suppress
from itertools import count

import aiohttp

from rig import errands
from rig.place import AAH

_DESK_POLL_SECONDS = 2
_DESK_POLL_IN_SESSION_SECONDS = 15
_RETRY_SECONDS = 0.2


def write_study(place, model, annotators, sessions, moves=(), **more):
    """Returns the arguments of `aah` that serve it."""
    study = {
        "id": "errands",
        "scenarios": [place.write("served.json", errands.scenario("served", sessions, moves))],
        "models": [model],
        "settings": ["perfect"],
        "noise": ["clean"],
        "annotators": [f"annotator-{number}" for number in range(annotators)],
        "practice": False,
        "max_steps": 50,
    }
    return ["study", "serve", place.write("study.json", study | more), "--no-check", "--allow-effects"]


class Team:
    def __init__(self, think):
        self.think = think
        """Gives the seconds between seeing a question and sending its answer."""
        self.acknowledged = []
        """Answers that the server accepted."""
        self.shown = set()
        """The serial numbers of the replies that a page was shown."""
        self.waits = []
        """Seconds from sending an answer to being shown the agent's next turn."""
        self.statuses = Counter()
        self._answers = count()
        self._in_session = set()

    @asynccontextmanager
    async def at_work(self, place, db):
        invited = await place.measure(*AAH, "study", "invite", "errands", "--format", "json", "--db", db)
        async with asyncio.TaskGroup() as group:
            people = [group.create_task(self._work(place.url, row["link"])) for row in json.loads(invited.output)]
            yield
            for person in people:
                person.cancel()

    async def _work(self, url, link):
        options = {"cookie_jar": aiohttp.CookieJar(unsafe=True), "timeout": aiohttp.ClientTimeout()}
        await asyncio.sleep(self.think())
        async with aiohttp.ClientSession(url, **options) as http, asyncio.TaskGroup() as group:
            await self._insist(http, "/aah/login", {"token": link.partition("#")[2]})
            desk = await self._insist(http, "/aah/annotate/desk")
            await self._insist(http, "/aah/annotate/consent", {"digest": desk["consent_digest"]})
            group.create_task(self._poll_desk(http))
            while True:
                await self._insist(http, "/aah/annotate/next", {})
                if claim := (await self._insist(http, "/aah/annotate/desk"))["claim"]:
                    self._in_session.add(http)
                    with suppress(aiohttp.ClientError):
                        await self._see_through(http, f"/aah/annotate/sessions/{claim['session']}")
                    self._in_session.remove(http)
                await asyncio.sleep(max(self.think(), _RETRY_SECONDS))

    async def _poll_desk(self, http):
        polled = time.monotonic()
        while True:
            await asyncio.sleep(_DESK_POLL_SECONDS)
            if http not in self._in_session or time.monotonic() - polled >= _DESK_POLL_IN_SESSION_SECONDS:
                polled = time.monotonic()
                await self._insist(http, "/aah/annotate/desk")

    async def _see_through(self, http, session):
        answered, sending = None, None
        async with http.get(f"{session}/stream") as stream:
            self.statuses[stream.status] += 1
            try:
                async for line in stream.content:
                    if not line.startswith(b"data:"):
                        continue
                    view = json.loads(line[5:])
                    self.shown.update(map(int, errands.SERIAL.findall(line.decode())))
                    request, ended = view["request"] and view["request"]["id"], view["status"] == "ended"
                    if not ended and request in (None, answered):
                        continue
                    if sending:
                        arrived = time.perf_counter()
                        self.waits.append(arrived - await sending)
                    if ended:
                        await self._send(http, "/aah/annotate/desk")
                        return
                    answered, sending = request, asyncio.create_task(self._answer(http, session, view))
            finally:
                if sending:
                    sending.cancel()

    async def _answer(self, http, session, view):
        """Returns when the answer was sent. It runs beside the stream, which may well be the first to tell."""
        await asyncio.sleep(self.think())
        sent, request, conversation = time.perf_counter(), view["request"], view["conversation"] or {}
        form = {"action": "answer", "request": request["id"]}
        if request["kind"] == "turn" and conversation["next"]:
            form["line"] = conversation["next"]["line"]
        leaves = request["text"].startswith("It is finished") and conversation.get("can_end")
        while True:
            text = f"answer-{next(self._answers)}"
            with suppress(aiohttp.ClientError):
                if leaves:
                    status, _ = await self._send(http, f"{session}/leave", {"request": request["id"]})
                else:
                    status, _ = await self._send(http, f"{session}/help", form | {"text": text})
                if status == 200 and not leaves:
                    self.acknowledged.append(text)
                if status < 500:
                    return sent
            await asyncio.sleep(_RETRY_SECONDS)

    async def _send(self, http, path, body=None):
        async with http.request("GET" if body is None else "POST", path, json=body) as response:
            self.statuses[response.status] += 1
            return response.status, await response.text()

    async def _insist(self, http, path, body=None):
        while True:
            with suppress(aiohttp.ClientError):
                status, text = await self._send(http, path, body)
                if status < 500:
                    assert status == 200, (path, status, text)
                    return json.loads(text)
            await asyncio.sleep(_RETRY_SECONDS)

    def lost_answers(self, place, db):
        logged = place.sql(db, "SELECT json_extract(data, '$.text') FROM events WHERE type IN ('help_given', 'said')")
        return len(set(self.acknowledged) - {text for (text,) in logged})
