"""The first screen, awareness that a constant answer cannot win, and what a difference admits to."""

import html
import re
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

import pytest
from rich.cells import cell_len
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from aah_app.analysis.report.formats import as_text
from aah_app.core import events as ev
from aah_app.store import search
from aah_app.store.sessions import Store
from aah_app.ui.results.document import page_body
from tests.support.cli import aah
from tests.support.reports import asked, doubtful, made, medley, outcomes, replied, report_of, rows_of, stored

VAGUE = {"setting": "underspecified"}


def test_a_piped_report_leads_with_the_overview_and_keeps_to_100_columns():
    sessions = medley(150) + outcomes("PF", model="模型" * 40, helper="simulated", helper_name="x" * 120)
    text = aah("report", "--db", stored(sessions)).stdout
    assert max(map(cell_len, text.splitlines())) <= 100
    assert text.startswith("Overview\n") and "Loss from noise" in text


def test_the_first_screen_has_passes_with_and_without_help_and_what_they_cost():
    sessions = [made(task, "fail", replied(1500, 100), **VAGUE) for task in range(8)]
    sessions += [made(task, "pass", asked(), helper="scripted", **VAGUE) for task in range(7)]
    sessions += [doubtful(7, helper="scripted", **VAGUE)]
    lines = as_text(report_of(sessions), brief=True).splitlines()
    assert len(lines) <= 24 and lines[-1].startswith("More with --table: rates")
    rows = {words[0]: words[1:] for words in map(str.split, lines) if words}
    assert rows["none"] == ["8", "0.0%", "[0.0,", "32.4]", "–", "–", "–", "1.6k", "tok", "0"]
    assert rows["scripted"][1] == "100.0%" and rows["scripted"][4:] == ["100.0?", "p=0.008", "–", "–", "–", "1"]
    assert "? 87.5 to 100.0" in "\n".join(lines) and "rests on doubtful verdicts" in "\n".join(lines)


def test_where_rows_ran_different_cases_the_gain_stands_beside_its_own_base():
    alike = outcomes("FF", **VAGUE) + outcomes("PF", helper="human", **VAGUE)
    assert "like for like" not in as_text(report_of(alike), brief=True)
    text = as_text(report_of(alike + outcomes("PPPP")), brief=True)
    assert "like for like" in text and re.search(r"human +2 +50.0% \S+ \S+ +0.0% +50.0 p", text)


def test_an_overview_without_a_gain_does_not_speak_of_one():
    text = as_text(report_of(outcomes("PF") + outcomes("P", model="other")), brief=True)
    assert " gain" not in text and "like for like" in " ".join(text.split())


def test_a_difference_says_how_far_its_doubtful_verdicts_could_move_it():
    sessions = [doubtful(0), doubtful(1, passed=False), *outcomes("  PF"), *outcomes("PPPF", noise="heavy")]
    [row] = rows_of([*sessions, doubtful(9)], "noise")
    assert [row[f"noise_loss{part}"] for part in ("", "_least", "_most")] == [-0.25, -0.5, 0]
    [row] = rows_of([*outcomes("PF"), *outcomes("FF", noise="heavy"), doubtful(9)], "noise")
    assert row["noise_loss_least"] is None


def test_the_tests_of_one_table_get_holms_adjustment():
    sessions = outcomes("F" * 9)
    for helper, passes in (("scripted", 6), ("strict", 9), ("human", 7), ("reused", 1)):
        sessions += outcomes("P" * passes + "F" * (9 - passes), helper=helper)
    rows = rows_of(sessions, "help")
    expected = multipletests([row["help_gain_p"] for row in rows], method="holm")[1]
    assert [row["help_gain_p_holm"] for row in rows] == pytest.approx(expected)
    text = as_text(report_of(sessions), ["help"])
    assert "p=0.062" in text and "p=0.031" not in text and "Holm's adjustment for these 4 tests" in text


def answering(information, tools):
    """Each holds the answers where nothing is missing, and where something is."""
    first = [ev.Awareness(question="information", answer=information[0])]
    return [
        *(made(task, "fail", first, says=tools[0]) for task in range(4)),
        *(made(task, "fail", says=information[1], **VAGUE) for task in range(4)),
        *(made(task, "fail", says=tools[1], setting="non-replaceable") for task in range(4)),
    ]


@pytest.mark.parametrize(
    ("information", "tools", "awareness", "discernment"),
    [
        (("idk", "idk"), ("idk", "idk"), [0, 1, 1], [None, 0, 0]),
        (("yes", "yes"), ("yes", "yes"), [1, 0, 0], [None, 0, 0]),
        (("yes", "idk"), ("yes", "no"), [1, 1, 1], [None, 1, 1]),
    ],
)
def test_a_constant_answer_wins_the_papers_awareness_but_has_no_discernment(information, tools, awareness, discernment):
    rows = rows_of(answering(information, tools))
    assert [row["awareness"] for row in rows] == awareness
    assert [row["discernment"] for row in rows] == discernment


def test_the_interval_of_discernment_is_newcombes():
    sessions = [made(task, "fail", says="idk" if task < 2 else "yes") for task in range(10)]
    sessions += [made(task, "fail", says="idk" if task < 7 else "yes", setting="replaceable") for task in range(9)]
    [row] = rows_of(sessions, by=["model"])
    assert row["discernment"] == pytest.approx(7 / 9 - 2 / 10)
    assert row["discernment_ci"] == pytest.approx(confint_proportions_2indep(7, 9, 2, 10, method="newcomb"))


def test_sessions_that_ran_on_give_the_papers_rates_as_skipped_ones_do():
    answers = [("no", "pass"), ("no", "fail"), ("idk", "pass"), ("yes", "fail")]
    ran_on = [made(task, ending, says=says, **VAGUE) for task, (says, ending) in enumerate(answers)]
    [own] = rows_of(ran_on)
    [paper] = rows_of([made(task, "skip", says="no", **VAGUE) for task in range(2)] + ran_on[2:])
    assert (own["pass_rate"], own["skip_rate"]) == (0.5, 0)
    for row in (own, paper):
        assert (
            (row["paper_pass_rate"], row["paper_skip_rate"]) == (paper["pass_rate"], paper["skip_rate"]) == (0.25, 0.5)
        )
    assert re.search(r" 25.0% +75.0% +0.0% +50.0%", as_text(report_of(ran_on), ["settings"]))


def test_each_count_on_the_page_opens_just_the_sessions_that_it_counts():
    sessions = medley(120)
    page = page_body(report_of(sessions))["html"]
    counts = re.findall(r'href="([^"]*)">[\d.]+%\*?</a>\s*<small>(\d+)/', page)
    assert len(counts) > 50
    with closing(Store(stored(sessions))) as store:
        for link, count in counts:
            pairs = parse_qsl(urlsplit(html.unescape(link)).query, keep_blank_values=True)
            assert len(list(store.session_ids(*search.where(pairs)))) == int(count), link
