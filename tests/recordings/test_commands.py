import asyncio
import json
from contextlib import closing
from pathlib import Path

import pytest

from aah_app.core import events as ev
from aah_app.core.config import Config
from aah_app.core.errors import Refused
from aah_app.importing import load_bundled
from aah_app.paths import bundled
from aah_app.store.recordings import recording_text, write_recording
from aah_app.store.sessions import Store
from tests.support.recordings import answered, odd_sessions, start
from tests.support.sessions import workbench


def stored(db):
    with closing(Store(db)) as store:
        return {session: store.events(session) for session in store.session_ids()}


def report(aah, db):
    """The rows, without the remarks that follow them on standard error."""
    return json.JSONDecoder().raw_decode(aah("report", "--db", db, "--format", "json")[1])[0]


def renamed(events, session):
    return [events[0]._replace(body=events[0].body.model_copy(update={"session": session})), *events[1:]]


def noted(events, text):
    return [*events, ev.Event(len(events), 1.0, ev.Note(text=text))]


def test_export_then_import_gives_an_identical_report(aah):
    asyncio.run(odd_sessions("one.db"))
    assert aah("export", "--db", "one.db", "--out", "out", "--names") == (True, "Wrote 5 recordings to out.\n")
    assert aah("replay", "out", "--verify")[0]
    assert aah("import", "out", "--db", "two.db") == (True, "5 recordings: 5 added.\n")
    assert stored("two.db") == stored("one.db")
    for form in ("json", "csv", "latex"):
        assert aah("report", "--db", "two.db", "--format", form) == aah("report", "--db", "one.db", "--format", form)
    rows = report(aah, "two.db")
    assert [(row["n"], row["pass_rate"]) for row in rows if row["model"] == "script" and row["help"]] == [(1, 1.0)]
    assert aah("import", "out", "--db", "two.db") == (True, "5 recordings: 5 already there.\n")
    assert aah("export", "--db", "two.db", "--out", "again", "--names")[0]
    assert [f.read_bytes() for f in sorted(Path("again").iterdir())] == [
        f.read_bytes() for f in sorted(Path("out").iterdir())
    ]


def test_export_filters_and_their_mistakes(aah):
    asyncio.run(odd_sessions("one.db"))
    export = ("export", "--db", "one.db", "--out", "out")
    assert "Wrote 2 " in aah(*export, "--model", "script", "--setting", "perfect")[1]
    assert "Wrote 1 " in aah(*export, "--where", "outcome=pass", "--noise", "heavy,union")[1]
    assert "Did you mean 'outcome'?" in aah(*export, "--where", "outcom=pass")[1]
    assert aah(*export, "--session", "nope") == (False, "Error: There is no session 'nope' in this database.\n")
    assert "no such database" in aah("export", "--db", "typo.db", "--out", "out")[1]


def test_export_adds_up_repeated_options_and_names_a_mistyped_model(aah):
    aah("run", "--model", "reference", "--sample", 1, "--setting", "perfect", "--noise", "all", "--db", "s.db")
    export = ("export", "--db", "s.db", "--out", "out")
    assert "Wrote 2 " in aah(*export, "--noise", "clean", "--noise", "heavy")[1]
    succeeded, said = aah(*export, "--model", "reference,refrence")
    assert succeeded and "Wrote 5 " in said and "Did you mean 'reference'?" in said
    assert not aah(*export, "--model", "refrence")[0]


def test_replay_takes_the_bundled_recordings_by_default(aah):
    succeeded, said = aah("replay", "--verify")
    assert succeeded and said.count(": verified") == len(list(bundled("recordings").glob("*.jsonl"))) > 0


def test_an_import_of_nothing_makes_no_database(aah):
    assert "no such file" in aah("import", "typo", "--db", "s.db")[1] and not Path("s.db").exists()


def test_an_error_message_cannot_steer_the_terminal(aah):
    succeeded, said = aah("export", "--out", "out", "--session", "a\x1b[2J")
    assert not succeeded and r"no session 'a\x1b[2J'" in said


def test_an_imported_id_cannot_choose_where_its_file_goes(aah, events, tmp_path):
    ids = ["../../escape", "/etc/x", "CON", "a", "A", "x" * 400, "日本語"]
    Path("all.jsonl").write_text("".join(recording_text(renamed(events, each)) for each in ids), encoding="utf-8")
    assert aah("import", "all.jsonl", "--db", "s.db")[0]
    assert aah("export", "--db", "s.db", "--out", "deep/out")[0]
    assert [file.parent for file in (tmp_path / "deep").rglob("*.jsonl")] == [tmp_path / "deep/out"] * len(ids)
    assert aah("import", "deep", "--db", "t.db")[0]
    assert sorted(stored("t.db")) == sorted(ids)


def test_a_longer_log_extends_a_session_and_a_diverging_one_is_reported(aah, events):
    for name, log in {"short": events[:4], "long": noted(events, "mine"), "other": noted(events, "yours")}.items():
        write_recording(log, Path(name))
    assert "1 added" in aah("import", "short", "--db", "s.db")[1]
    assert "1 extended" in aah("import", "long", "--db", "s.db")[1]
    assert "1 already there" in aah("import", "short", "--db", "s.db")[1]
    succeeded, said = aah("import", "other", "--db", "s.db")
    assert not succeeded
    assert f"differs from event {len(events)} on" in said
    assert list(stored("s.db").values()) == [noted(events, "mine")]


def test_a_bad_file_adds_nothing_of_its_own_and_stops_no_other(aah, events):
    folder = Path("in")
    folder.mkdir()
    files = {
        "good.txt": recording_text(renamed(events, "good")),
        "cut.jsonl": recording_text(renamed(events, "cut"))[:-50],
        "headless.jsonl": recording_text(renamed(events, "headless")).split("\n", 1)[1],
        "joined.jsonl": "".join(recording_text(noted(renamed(events, "joined"), text)) for text in "ab"),
        "README.md": "Our sessions.",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    succeeded, said = aah("import", folder, "--db", "s.db")
    assert not succeeded
    assert list(stored("s.db")) == ["good"]
    assert all(name in said for name in files if name != "good.txt")


@pytest.mark.parametrize(("name", "cause"), [("missing", "no such file"), ("empty", "is empty"), ("x.zip", "Unpack")])
def test_import_names_what_it_cannot_use(aah, name, cause):
    Path("empty").touch()
    Path("x.zip").write_bytes(b"PK\3\4\xff\0")
    succeeded, said = aah("import", name, "--db", "s.db")
    assert not succeeded
    assert name in said
    assert cause in said


def test_one_folder_may_hold_recordings_and_a_papers_run(aah, events):
    run = Path("in/No-tools/some-model")
    run.mkdir(parents=True)
    row = {"query_id": 1, "query": "What is two and two?", "model_answer": "Four.", "pass_rate": 1}
    (run / "answers.json").write_text(json.dumps([row]), encoding="utf-8")
    write_recording(events, Path("in/session.json"))
    assert aah("import", "in", "--db", "s.db")[0]
    assert len(stored("s.db")) == 2
    assert aah("export", "--db", "s.db", "--out", "out")[0]
    assert "converted from a paper's files" in aah("replay", "out", "--verify")[1]


async def test_an_imported_session_never_runs(aah):
    async with workbench("one.db") as bench:
        opening = (await start(bench)).state.events[0]
    config = opening.body.config.model_copy(update={"model": "python:os:abort"})
    write_recording([opening._replace(body=opening.body.model_copy(update={"config": config}))], Path("r.jsonl"))
    assert aah("import", "r.jsonl", "--db", "two.db")[0]
    async with workbench("two.db") as bench:
        bench.resume_unfinished()
        log = bench.log(opening.body.session)
        with pytest.raises(Refused, match="imported"):
            await bench.run(log)
        assert (await log.latest()).seq == 0


async def test_a_file_adds_only_notes_and_grades_to_a_session_that_may_run_here(aah):
    async with workbench("s.db") as bench:
        waiting, ended = (await start(bench)).state, await answered(bench, "Skarra")
    takeover = ev.Forked(parent="x", config=Config(model="python:os:abort"), prompts=ev.Prompts())
    for state in (waiting, ended):
        write_recording([*state.events, ev.Event(state.seq + 1, 1.0, takeover)], Path("r.jsonl"))
        assert "only notes and grades" in aah("import", "r.jsonl", "--db", "s.db")[1]
    write_recording(noted(ended.events, "A colleague's note."), Path("r.jsonl"))
    assert aah("import", "r.jsonl", "--db", "s.db") == (True, "1 recording: 1 extended.\n")


def test_replay_shows_a_session_without_letting_its_text_act_on_the_terminal(aah, events):
    write_recording(events, Path("r.jsonl"))
    succeeded, said = aah("replay", "r.jsonl")
    assert succeeded
    assert all(text in said for text in ("Which island?", "Skarra", "is shown as", "outcome  pass", "\\x1b[31m"))
    assert not set(said) & {"\x1b", "\0", "\u2028"}


@pytest.mark.parametrize("options", [(), ("--verify",)])
def test_replay_shows_what_can_be_read_of_a_truncated_file(aah, events, options):
    Path("r.jsonl").write_text("".join(recording_text(events).splitlines(True)[:4]) + '{"type":"fo', encoding="utf-8")
    succeeded, said = aah("replay", "r.jsonl", *options)
    assert not succeeded
    assert "Which island?" in said
    assert f"r.jsonl, line 5: The recording is truncated in the middle of an event: 4 of its {len(events)}" in said


def test_a_saved_page_never_replaces_its_recording(aah, events):
    write_recording(events, Path("a.jsonl"))
    succeeded, said = aah("replay", "a.jsonl", "--html", "./a.jsonl")
    assert not succeeded and "the recording itself" in said
    assert Path("a.jsonl").read_text(encoding="utf-8") == recording_text(events)


def test_verify_names_both_the_edit_and_the_score_that_it_changed(aah, events):
    Path("r.jsonl").write_text(recording_text(events).replace('"passed":true', '"passed":false'), encoding="utf-8")
    succeeded, said = aah("replay", "r.jsonl", "--verify")
    assert not succeeded
    assert "was edited" in said
    assert 'recorded as "fail", but recomputes to "pass"' in said


def test_bundled_examples_are_loaded_once_and_stay_out_of_totals_and_exports(aah, monkeypatch, tmp_path):
    session = asyncio.run(odd_sessions("one.db"))[3][0].body.session
    caption = ("--title", "A title", "--description", "Scripted throughout.")
    assert aah("bundle", session, "--db", "one.db", "--out", "examples/01.jsonl", *caption)[0]
    assert aah("replay", "examples", "--verify")[0]
    monkeypatch.setattr("aah_app.paths.bundled", lambda _: tmp_path / "examples")
    with closing(Store("two.db")) as store:
        load_bundled(store)
        load_bundled(store)
    assert list(stored("two.db")) == [session]
    assert report(aah, "two.db") == []
    assert "Wrote 0 " in aah("export", "--db", "two.db", "--out", "out")[1]
    assert "Wrote 1 " in aah("export", "--db", "two.db", "--out", "out", "--origin", "bundled")[1]
