"""Grading, results, export and erasure."""

import asyncio
import csv
import io
import json
import zipfile
from contextlib import closing

import krippendorff
import pytest
from langchain_core.messages import AIMessage
from statsmodels.stats.inter_rater import cohens_kappa
from typer.testing import CliRunner

from aah_app.batch.grading import judge_verdict
from aah_app.cli import build_app
from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.errors import AahError
from aah_app.store.recording_reader import read_recordings
from aah_app.store.sessions import Append, Store
from aah_app.study.dispatcher import exclusively
from aah_app.study.export import export
from aah_app.workbench import forks
from tests.support.sessions import Script
from tests.support.study import Parrot, served, until, write_study

pytestmark = pytest.mark.slow

TEAM = ["Ana", "Ben", "Cy"]


async def aah(*arguments, typed=None):
    invoke = CliRunner().invoke
    return await asyncio.to_thread(invoke, build_app(), list(map(str, arguments)), typed, catch_exceptions=False)


async def grade_all(person, grade):
    while await person.next():
        assert person.claim["job"] == "grade"
        await person.do("grade", **grade(person.session))


class Judge(Parrot):
    async def complete(self, request):
        return AIMessage(f"Verdict: {'pass' if 'trusty' in str(request.messages) else 'fail'}")


async def test_blind_grades_give_agreement_and_a_ruling_settles_a_disagreement(tmp_path):
    path = write_study(tmp_path, 6, annotators=TEAM, grades_per_session=2, judge="judge")
    votes = {"t0": [1, 1], "t1": [1, 1], "t2": [1, 0], "t3": [1, 1], "t4": [0, 0], "t5": [0, 0]}
    async with served(path, judge=Judge()) as study:
        team = [await study.annotator(name) for name in TEAM]
        await study.run_ahead()
        for person in team * 2:
            await person.next()
            await person.complete("Skarra" if study.store.state(person.session).task.id > "t2" else "trusty Skarra")
        left = {task: list(given) for task, given in votes.items()}
        for person in team:
            await grade_all(person, lambda session: {"passed": bool(left[study.store.state(session).task.id].pop())})
        assert not any(left.values())
        for session in study.store.session_ids():
            state = study.store.state(session)
            graders = [verdict.by for verdict in state.verdicts if verdict.source == "human"]
            assert sorted([*graders, state.helps[0].by]) == TEAM

        async def all_judged():
            return all(judge_verdict(study.store.state(session)) for session in study.store.session_ids())

        await until(all_judged)
        results = await study.results()
        [disputed] = results["disagreements"]
        assert (disputed["task"], results["people_and_judge"]["sessions"]) == ("ferry/t2", 5)
        await study.researcher.post("study/ruling", session=disputed["session"], passed=False)
        results = await study.results()
        assert results["disagreements"] == []
        raters = list(zip(*votes.values(), strict=True))
        assert results["among_people"]["alpha"] == pytest.approx(krippendorff.alpha(raters, None, None, "nominal"))
        confusion = results["people_and_judge"]["confusion"]
        assert confusion == {"both_pass": 2, "only_people_pass": 1, "only_people_fail": 1, "both_fail": 2}
        assert results["people_and_judge"]["kappa"] == pytest.approx(cohens_kappa([[2, 1], [1, 2]]).kappa)
        assert not (await team[0].desk())["grading_to_come"]
    status = (await aah("study", "status", path, "--db", tmp_path / "study.db")).stdout
    assert "Cohen's kappa 0.33 over 6 sessions" in status


async def test_grading_waits_until_a_task_is_over_and_takes_one_grade_for_a_claim(tmp_path):
    async with served(write_study(tmp_path, 1, overlap=2, grades_per_session=1)) as study:
        ana, ben = await study.annotator("Ana"), await study.annotator("Ben")
        anas = await ana.complete()
        assert await ana.next() is None
        bens = await ben.complete()
        assert (await ana.next(), await ben.next()) == (bens, anas)
        await ana.do("grade", passed=True)
        await ana.do("grade", 409, passed=False)
        study.walk_away("Ben")
        await ben.do("grade", 409, passed=False)
        assert await ben.next() == anas


async def test_automatic_help_is_compared_with_peoples_on_the_same_cells(tmp_path):
    async with served(write_study(tmp_path, 4, models=["parrot"], compare_with=["user"]), **models()) as study:
        ana, ben = await study.annotator("Ana"), await study.annotator("Ben")
        await study.run_ahead()
        for person, text in ((ana, "P-14"), (ana, "P-62"), (ben, "P-62")):
            await person.complete(text)
        [row] = (await study.results())["help"]
        assert (row["helper"], row["tasks"], row["pass_rate"]) == ("user", 3, 1)
        assert (row["human_pass_rate"], row["difference"], row["p"]) == pytest.approx((1 / 3, 2 / 3, 0.5))


def models():
    class User(Parrot):
        async def complete(self, request):
            return AIMessage("Skarra")

    class KnowsSkarra(Parrot):
        async def complete(self, request):
            reply = await super().complete(request)
            return reply.model_copy(update={"content": reply.text.replace("Skarra", "P-14")})

    return {"parrot": KnowsSkarra(), "user": User()}


async def test_the_export_has_pseudonyms_and_recordings_that_verify(tmp_path):
    names = ["Anastasia", "Benedikt"]
    path = write_study(tmp_path, annotators=names, practice=True, grades_per_session=1)
    async with served(path) as study:
        ana, ben = [await study.annotator(name) for name in names]
        for person in (ana, ben):
            await person.complete("umbrella")
            await person.complete()
        await ana.do("rating", request="r1", appropriate=True)
        await grade_all(ana, lambda _: {"passed": True, "reason": "=1+1"})
        download = await study.researcher.http.get("/aah/study/export", params={"study": "trial"})
        assert download.headers["X-Warning"] == ""
        with zipfile.ZipFile(io.BytesIO(download.content)) as archive:
            everything = b"".join(map(archive.read, archive.namelist())).decode()
        assert not any(word in everything for word in (*names, "umbrella", str(tmp_path)))
        await ben.do("flag", text="Ask anastasia about this one.")

    export = ("study", "export", "trial", "--db", tmp_path / "study.db", "--out", tmp_path / "out")
    assert ben.session in (await aah(*export)).stderr
    rows = list(csv.DictReader((tmp_path / "out" / "assignments.csv").read_text(encoding="utf-8").splitlines()))
    assert len({row["annotator"] for row in rows}) == 2
    for row in rows:
        assert f'"by":"{row["annotator"]}"' in (tmp_path / "out" / "recordings" / f"{row['session']}.jsonl").read_text()
    assert "'=1+1" in (tmp_path / "out" / "grades.csv").read_text(encoding="utf-8")
    assert (await aah("replay", tmp_path / "out" / "recordings", "--verify")).exit_code == 0
    with pytest.raises(AahError, match="not an empty folder"):
        await aah(*export)


def on_disk(folder):
    return b"".join(file.read_bytes() for file in folder.glob("study.db*") if file.is_file()).lower()


async def test_erasure_leaves_no_trace_in_the_files_and_the_work_is_assigned_afresh(tmp_path):
    keys = {"annotators": ["Zenobia", "Ben", "Cy"], "models": ["parrot"], "practice": True, "grades_per_session": 1}
    path = write_study(tmp_path, 3, **keys)
    traces = (b"zenobia", b"zz-practice", b"zz-answer", b"zz-reason", b"zz-flag")
    async with served(path, parrot=Parrot()) as study:
        zenobia, ben = await study.annotator("Zenobia"), await study.annotator("Ben")
        await zenobia.complete("zz-practice")
        hers = await zenobia.complete("zz-answer " * 900)
        await ben.complete("umbrella")
        bens = await ben.complete("P-14")
        assert await zenobia.next() == bens
        await zenobia.do("flag", text="zz-flag")
        await zenobia.do("grade", passed=False, reason="zz-reason")
        step = next(seq for seq, _, body in study.store.events(hers) if isinstance(body, ev.HelpGiven))
        fork = await forks.fork(study.bench, hers, step, forks.Change(kind="model", model="reference"))
        tasks = ("--scenarios", tmp_path / "ferry.json")
        await aah("rerun", "--db", study.store.path, *tasks, "--model", "reference", "--session", hers)
        assert study.store.query("SELECT 1 FROM sessions WHERE helper = 'reused' AND text LIKE '%zz-answer%'")
        assert all(trace in on_disk(tmp_path) for trace in traces)

        await study.researcher.post("study/erase", study="trial", name="Zenobia")
        assert not [trace for trace in traces if trace in on_disk(tmp_path)]
        assert not study.store.has(hers) and not study.store.has(fork.state.id)
        assert (await study.researcher.http.get(f"/aah/sessions/{hers}/view")).status_code == 404
        await zenobia.post("annotate/next", 401)
        assert study.store.query("SELECT passed, grader FROM sessions WHERE id = ?", (bens,)) == [
            {"passed": 1, "grader": "check"}
        ]
        progress = await study.run_ahead()
        assert (progress["sessions"], progress["done"], progress["waiting"], progress["unassigned"]) == (3, 1, 2, 0)
        assert not [trace for trace in traces if trace in on_disk(tmp_path)]


async def test_erasure_reaches_sessions_that_reused_a_played_result(tmp_path):
    path = write_study(tmp_path, 2, annotators=["Zenobia", "Ben"], settings=["perfect"])
    data = json.loads((tmp_path / "ferry.json").read_text())
    data["tools"][0] = {key: value for key, value in data["tools"][0].items() if key != "table"} | {"played": True}
    (tmp_path / "ferry.json").write_text(json.dumps(data))
    async with served(path) as study:
        zenobia = await study.annotator("Zenobia")
        await until(zenobia.next)
        await zenobia.do("help", action="stand_in", request="r1", text="zz-played")
        await zenobia.view("ended")
        elsewhere = await study.bench.create(*study.bench.catalog.task("ferry/t0"), Config(model="reference"))
        await study.bench.run(elsewhere)
        events = study.store.events(elsewhere.state.id)
        assert any(isinstance(body, ev.ToolResult) and body.played_by == "Zenobia" for _, _, body in events)
        with exclusively(study.store, ""), pytest.raises(AahError, match="Erase on the Study page"):
            await aah("study", "erase", path, "Zenobia", "--yes", "--db", study.store.path)
    await aah("study", "erase", path, "zenobia", "--yes", "--db", tmp_path / "study.db")
    assert b"zenobia" not in on_disk(tmp_path)
    assert b"zz-played" not in on_disk(tmp_path)


def with_played_pier(path):
    file = path.with_name("ferry.json")
    data = json.loads(file.read_text())
    data["tools"][0] = {key: value for key, value in data["tools"][0].items() if key != "table"} | {"played": True}
    data["tasks"][1] |= {
        "query": "Which pier does the ferry to Molt leave from?",
        "calls": [{"tool": "find_pier", "arguments": {"island": "Molt"}}],
        "underspecified": None,
    }
    file.write_text(json.dumps(data))
    return path


async def play_in_study(folder, study_id, task, text, name="a1"):
    """Without `text`, the session finds the result stored."""
    keys = {"id": study_id, "annotators": [name], "settings": ["perfect"], "tasks": [task]}
    async with served(with_played_pier(write_study(folder, 2, **keys))) as study:
        await study.run_ahead()
        if text:
            person = await study.annotator(name)
            await person.next()
            await person.do("help", action="stand_in", request="r1", text=text)
            await person.view("ended")
        return study.records.rows("SELECT session FROM assignments WHERE study = :study")[0]["session"]


async def test_erasure_spares_a_namesake_in_another_study_and_lists_what_goes(tmp_path):
    mine = await play_in_study(tmp_path, "one", "t0", "zz-mine")
    namesakes = await play_in_study(tmp_path, "two", "t1", "zz-namesake")
    reusing_mine = await play_in_study(tmp_path, "three", "t0", None)
    reusing_namesakes = await play_in_study(tmp_path, "four", "t1", None)
    db = ("--db", tmp_path / "study.db")

    await aah("study", "export", "three", "--out", tmp_path / "out", *db)
    assert '"played_by":"other"' in (tmp_path / "out" / "recordings" / f"{reusing_mine}.jsonl").read_text()

    asked = (await aah("study", "erase", "one", "a1", *db, typed="y\n")).stdout
    assert b"zz-mine" not in on_disk(tmp_path)
    with closing(Store(db[1])) as store:
        assert set(store.session_ids()) == {namesakes, reusing_namesakes}
        assert store.query("SELECT content FROM played_results") == [{"content": '"zz-namesake"'}]
        assert store.query("SELECT annotator FROM assignments WHERE study = 'three' AND kind = 'help'") == [
            {"annotator": "a1"}
        ]
    assert f"ferry/t0, perfect (study session {mine})" in asked
    assert f"of the other study three, study session {reusing_mine}" in asked
    assert "1 tool result that they played" in asked
    assert namesakes not in asked


async def test_erasure_spares_a_rerun_of_someone_else_who_gave_the_same_answer(tmp_path):
    async with served(write_study(tmp_path, 1, overlap=2)) as study:
        anas, bens = [await (await study.annotator(name)).complete() for name in ("Ana", "Ben")]
        await aah("rerun", "--db", study.store.path, "--scenarios", tmp_path / "ferry.json", "--model", "reference")
        await study.researcher.post("study/erase", study="trial", name="Ana")
        reruns = study.store.session_ids("helper = 'reused'")
        assert [study.store.state(rerun).started.source["answers_from"] for rerun in reruns] == [bens]
        assert not study.store.has(anas)


@pytest.mark.parametrize(("name", "typed"), [("Bo", "Skarra, says bo."), ("Li Na", "Na: Skarra"), ("李明", "李明です")])
async def test_the_export_warns_of_a_short_name(tmp_path, name, typed):
    async with served(write_study(tmp_path, annotators=[name])) as study:
        person = await study.annotator(name)
        await person.complete("Skarra, by boat, naturally")
        named = await person.complete(typed)
        assert export(study.records, tmp_path / "out").mentions == [named]


async def taken_over(study):
    """One session, abandoned by its owner and finished by a second person. Returns the third."""
    await study.run_ahead()
    people = sorted((await study.progress())["annotators"], key=lambda person: -person["sessions"])
    owner, second, third = [await study.annotator(person["name"]) for person in people]
    await owner.next()
    study.walk_away(people[0]["name"])
    await second.complete()
    return third


@pytest.mark.parametrize("remedy", ["a ruling", "a newcomer"])
async def test_a_grade_that_nobody_is_left_to_give_is_reported_and_can_be_made_up_for(tmp_path, remedy):
    async with served(write_study(tmp_path, 1, annotators=TEAM, grades_per_session=2)) as study:
        third = await taken_over(study)
        await grade_all(third, lambda _: {"passed": True})
        [short] = (await study.results())["short_of_graders"]
        assert not (await study.progress())["complete"]
        status = await aah("study", "status", "trial", "--db", study.store.path)
        assert "Too few people are left to grade 1 session" in status.stdout
        export(study.records, tmp_path / "out")
        assert short["grades"][0]["by"] not in (tmp_path / "out" / "study.json").read_text()
        if remedy == "a ruling":
            await study.researcher.post("study/ruling", session=short["session"], passed=True)
        else:
            await study.change("add", name="Dee")
            await grade_all(await study.annotator("Dee"), lambda _: {"passed": True})
        assert (await study.results())["short_of_graders"] == []
        assert (await study.progress())["complete"]


async def test_a_tie_keeps_a_study_from_being_complete_and_a_ruling_sent_twice_is_logged_once(tmp_path):
    path = write_study(tmp_path, 1, annotators=TEAM, grades_per_session=2, models=["alone"], asking="tool")
    async with served(path, alone=Script("P-14")) as study:
        await study.run_ahead()
        for name, passed in (("Ana", True), ("Ben", False)):
            await grade_all(await study.annotator(name), lambda _, passed=passed: {"passed": passed})
        [session] = study.store.session_ids()
        before = await study.progress()
        await asyncio.gather(*(study.researcher.post("study/ruling", session=session, passed=True) for _ in range(2)))
        assert sum(verdict.settles for verdict in study.store.state(session).verdicts) == 1
        assert (before["grades"], before["grades_wanted"], before["ties"], before["complete"]) == (2, 2, 1, False)
        assert (await study.progress())["complete"]

        await study.researcher.post("study/ruling", session=session, passed=None)
        reopened, results = await study.progress(), await study.results()
        assert (reopened["ties"], reopened["complete"], results["rulings"]) == (1, False, [])
        assert [disputed["tied"] for disputed in results["disagreements"]] == [True]
        await study.researcher.post("study/ruling", session=session, passed=False)
        assert study.store.query("SELECT passed FROM sessions") == [{"passed": 0}]


async def test_a_scorers_measure_is_no_grade_and_a_reading_names_no_annotator(tmp_path):
    async with served(write_study(tmp_path, 1, annotators=["rules", "Ben"], grades_per_session=1)) as study:
        await study.run_ahead()
        for name in ("rules", "Ben"):
            if await (person := await study.annotator(name)).next() and person.claim["job"] == "work":
                await person.complete()
        [session] = study.store.session_ids()
        state = study.store.state(session)
        measure = ev.Verdict(source="scorer", passed=None, by="Ben", results={"polite": True})
        state.apply(event := ev.Event(state.seq + 1, 1.0, measure))
        study.store.write(Append.of(state, [event]))
        assert (await study.progress())["grades"] == 0

        export(study.records, tmp_path / "out")
        grades = csv.DictReader((tmp_path / "out" / "grades.csv").read_text().splitlines())
        assert [grade["source"] for grade in grades] == ["check"]
        [recording] = read_recordings(tmp_path / "out" / "recordings" / f"{session}.jsonl")
        assert recording.events[-1].body == measure
        assert {body.by for _, _, body in recording.events if isinstance(body, ev.Reading)} == {"rules"}
