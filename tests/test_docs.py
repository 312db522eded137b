import re

from aah_app.cli import build_app
from tests.support.needs import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("recordings/*.md")]


def links_in(page):
    """Each as the file that it leads to, and the heading there."""
    found = re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / file).resolve() if file else page, heading) for file, heading in found]


def headings_of(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_every_link_in_the_docs_leads_to_a_file_and_its_heading():
    links = [(page.name, *link) for page in PAGES for link in links_in(page)]
    assert links
    assert [(name, file) for name, file, _ in links if not file.exists()] == []
    assert [(name, heading) for name, file, heading in links if heading and heading not in headings_of(file)] == []


def test_the_interface_page_lists_every_command():
    from typer.main import get_command

    commands = {name for name, command in get_command(build_app()).commands.items() if not command.hidden}
    listed = re.findall(r"`aah ([a-z]+)`", (ROOT / "docs/interface.md").read_text(encoding="utf-8"))
    assert set(listed) == commands


def test_the_command_reference_is_up_to_date():
    from aah_app.cli.reference_page import page

    assert (ROOT / "docs/commands.md").read_text(encoding="utf-8") == page()
