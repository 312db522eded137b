"""An office's calendar, rooms and caterers."""

from records import Row, State, as_amount, as_day, as_time, change, key_in, listed, log, record, require, search


def search_people(text: str, state: State) -> list[Row]:
    """Find people by name."""
    return search(state["people"], text, "name")


def get_person(person_id: str, state: State) -> Row:
    """Get a person's team and status."""
    return record(state["people"], person_id)


def list_meetings(person_id: str, state: State) -> list[Row]:
    """List a person's meetings, past and coming."""
    person = key_in(state["people"], person_id)
    own = {key: row for key, row in state["meetings"].items() if person in (row["organiser"], *row["guests"])}
    made_now = [new for new in state.get("created", []) if person in (new["organiser"], new["guest"])]
    return listed(own, "title", "day", "start", "minutes", "cancelled") + made_now


def get_meeting(meeting_id: str, state: State) -> Row:
    """Get a meeting's organiser, guests and room."""
    meeting = record(state["meetings"], meeting_id)
    guests = [f"{key} {state['people'][key]['name']} ({state['people'][key]['team']})" for key in meeting["guests"]]
    return meeting | {"guests": guests}


def get_free_times(person_id: str, day: str, state: State) -> list[str]:
    """List the starts of a person's free hours on a day (YYYY-MM-DD), as of last night."""
    known = state["free_times"].get(key_in(state["people"], person_id), {})
    busy = {meeting["start"] for meeting in list_meetings(person_id, state) if meeting["day"] == as_day(day)}
    return known.get(as_day(day), [start for start in (f"{hour:02}:00" for hour in range(9, 17)) if start not in busy])


def list_rooms(building: str, state: State) -> list[Row]:
    """List a building's rooms with their seats and kit."""
    return search(state["rooms"], building, "building", "seats", "kit")


def get_room_bookings(room_id: str, day: str, state: State) -> list[Row]:
    """List a room's meetings on a day (YYYY-MM-DD)."""
    return listed(state["meetings"], "start", "minutes", room=key_in(state["rooms"], room_id), day=as_day(day))


def search_chat(text: str, state: State) -> list[Row]:
    """Find chat messages."""
    return search(state["chat"], text, "from", "text")


def search_caterers(text: str, state: State) -> list[Row]:
    """Find caterers."""
    return search(state["caterers"], text, "name")


def list_menus(caterer_id: str, state: State) -> list[Row]:
    """List a caterer's menus."""
    return listed(state["menus"], "name", "price", caterer=key_in(state["caterers"], caterer_id))


def create_meeting(
    organiser_id: str, guest_id: str, day: str, start: str, minutes: int, room_id: str, state: State
) -> Row:
    """Set up a new meeting (YYYY-MM-DD, HH:MM)."""
    people = {"organiser": key_in(state["people"], organiser_id), "guest": key_in(state["people"], guest_id)}
    when = {"day": as_day(day), "start": as_time(start), "minutes": as_amount(minutes)}
    return log(state, "created", **people, **when, room=key_in(state["rooms"], room_id))


def move_meeting(meeting_id: str, day: str, start: str, state: State) -> Row:
    """Move a meeting that our own staff organise (YYYY-MM-DD, HH:MM)."""
    _require_ours(meeting_id, state)
    return change(state["meetings"], meeting_id, day=as_day(day), start=as_time(start))


def change_room(meeting_id: str, room_id: str, state: State) -> Row:
    """Put a meeting in another room."""
    room = record(state["rooms"], room_id)
    return change(state["meetings"], meeting_id, room=room["id"], building=room["building"])


def add_guest(meeting_id: str, person_id: str, state: State) -> Row:
    """Invite someone, who then sees the meeting's papers."""
    guests = [*record(state["meetings"], meeting_id)["guests"], key_in(state["people"], person_id)]
    return change(state["meetings"], meeting_id, guests=list(dict.fromkeys(guests)))


def cancel_meeting(meeting_id: str, state: State) -> Row:
    """Cancel a meeting and mail its guests. It cannot be undone."""
    _require_ours(meeting_id, state)
    return change(state["meetings"], meeting_id, cancelled=True)


def order_food(meeting_id: str, menu_id: str, portions: int, state: State) -> Row:
    """Order food for a meeting."""
    meeting, menu = key_in(state["meetings"], meeting_id), key_in(state["menus"], menu_id)
    return log(state, "food", meeting=meeting, menu=menu, portions=as_amount(portions))


def add_note(text: str, state: State) -> Row:
    """Leave a note for the user."""
    return log(state, "notes", text=text)


def _require_ours(meeting_id: str, state: State) -> None:
    organiser = state["people"][record(state["meetings"], meeting_id)["organiser"]]
    require(not organiser["team"].startswith("outside"), "That meeting is in another firm's calendar.")
