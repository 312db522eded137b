import re

from aah_app.cli import build_app
from tests.support.needs import ROOT


def test_every_link_in_the_docs_leads_to_a_file():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("recordings/*.md")]
    links = [
        (page, link) for page in pages for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_the_interface_page_lists_every_command():
    from typer.main import get_command

    commands = {name for name, command in get_command(build_app()).commands.items() if not command.hidden}
    listed = re.findall(r"`aah ([a-z]+)`", (ROOT / "docs/interface.md").read_text(encoding="utf-8"))
    assert set(listed) == commands


def test_the_command_reference_is_up_to_date():
    from aah_app.cli.reference_page import page

    assert (ROOT / "docs/commands.md").read_text(encoding="utf-8") == page()
