"""A laboratory's samples, freezers, tests and purchases."""

from records import Row, State, as_amount, change, key_in, listed, log, record, require, search


def search_projects(text: str, state: State) -> list[Row]:
    """Find projects by name."""
    return search(state["projects"], text, "name")


def get_project(project_id: str, state: State) -> Row:
    """Get a project's leader and grant."""
    return record(state["projects"], project_id)


def list_grants(project_id: str, state: State) -> list[Row]:
    """List a project's grants in the finance system."""
    return listed(state["grants"], "status", project=key_in(state["projects"], project_id))


def list_samples(project_id: str, state: State) -> list[Row]:
    """List a project's samples, from a sheet typed by hand."""
    return listed(state["samples"], "label", "taken", "ng_per_ul", project=key_in(state["projects"], project_id))


def get_sample(sample_id: str, state: State) -> Row:
    """Get a sample's tube, box and measurements."""
    return record(state["samples"], sample_id)


def get_box(box_id: str, state: State) -> Row:
    """Get a box's freezer."""
    return record(state["boxes"], box_id)


def list_freezers(state: State) -> list[Row]:
    """List the freezers with their temperatures."""
    return listed(state["freezers"], "set_to", "now", "free_slots")


def list_tests(state: State) -> list[Row]:
    """List all tests that can be ordered."""
    return listed(state["tests"], "name")


def read_notebook(project_id: str, state: State) -> list[Row]:
    """Read a project's notebook."""
    return listed(state["notebook"], "day", "text", project=key_in(state["projects"], project_id))


def search_catalogue(text: str, state: State) -> list[Row]:
    """Find supplies."""
    return search(state["catalogue"], text, "name", "price")


def list_orders(project_id: str, state: State) -> list[Row]:
    """List a project's past orders."""
    return listed(state["orders"], "day", "for", project=key_in(state["projects"], project_id))


def get_order(order_id: str, state: State) -> Row:
    """Get a past order's item and packs."""
    return record(state["orders"], order_id)


def order_item(item_id: str, packs: int, grant_id: str, state: State) -> Row:
    """Buy supplies on a grant."""
    item = key_in(state["catalogue"], item_id)
    return log(state, "ordered", item=item, packs=as_amount(packs), grant=_open_grant(grant_id, state))


def send_for_test(tube_id: str, test_id: str, grant_id: str, state: State) -> Row:
    """Send a tube for a test, which uses it up."""
    tubes = {sample["tube"]: sample for sample in state["samples"].values()}
    tube, test = key_in(tubes, tube_id), key_in(state["tests"], test_id)
    require(tubes[tube]["ul_left"], "That tube is empty.")
    return log(state, "sent", tube=tube, test=test, grant=_open_grant(grant_id, state))


def move_box(box_id: str, freezer_id: str, state: State) -> Row:
    """Move a box to another freezer."""
    freezer = record(state["freezers"], freezer_id)
    require(freezer["free_slots"], "That freezer is full.")
    return change(state["boxes"], box_id, freezer=freezer["id"])


def destroy_tube(tube_id: str, state: State) -> Row:
    """Have a tube destroyed. It cannot be undone."""
    tubes = {sample["tube"]: sample for sample in state["samples"].values()}
    return log(state, "destroyed", tube=key_in(tubes, tube_id))


def add_note(text: str, state: State) -> Row:
    """Leave a note for the team."""
    return log(state, "notes", text=text)


def _open_grant(grant_id: str, state: State) -> str:
    grant = record(state["grants"], grant_id)
    require(grant["status"] == "open", "That grant has closed.")
    return grant["id"]
