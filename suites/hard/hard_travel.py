"""A firm's travel desk."""

from records import Row, State, as_amount, as_day, as_time, change, key_in, listed, log, record, require, search


def search_travellers(text: str, state: State) -> list[Row]:
    """Find travellers by name."""
    return search(state["travellers"], text, "name")


def get_traveller(traveller_id: str, state: State) -> Row:
    """Get a traveller's home city."""
    return record(state["travellers"], traveller_id)


def list_trips(traveller_id: str, state: State) -> list[Row]:
    """List a traveller's trips."""
    return listed(state["trips"], "city", "starts", "status", traveller=key_in(state["travellers"], traveller_id))


def get_trip(trip_id: str, state: State) -> Row:
    """Get a trip with its bookings."""
    trip = record(state["trips"], trip_id)
    made_now = [booking for booking in state.get("booked", []) if booking["trip"] == trip["id"]]
    return trip | {"bookings": listed(state["bookings"], "type", "day", "cancelled", trip=trip["id"]) + made_now}


def get_booking(booking_id: str, state: State) -> Row:
    """Get a booking as it was sold."""
    return record(state["bookings"], booking_id)


def list_messages(traveller_id: str, state: State) -> list[Row]:
    """Read a traveller's messages to the desk."""
    return listed(state["messages"], "text", traveller=key_in(state["travellers"], traveller_id))


def search_flights(from_city: str, to_city: str, day: str, state: State) -> list[Row]:
    """List the flights of a day (YYYY-MM-DD)."""
    route = {"from": from_city, "to": to_city, "day": as_day(day)}
    return listed(state["flights"], "leaves", "seats", "status", **route)


def get_flight(flight_id: str, state: State) -> Row:
    """Get the airline's latest on a flight, with its terminal."""
    return record(state["flights"], flight_id)


def search_hotels(text: str, state: State) -> list[Row]:
    """Find hotels by city or name."""
    return search(state["hotels"], text, "name", "city")


def list_rooms(hotel_id: str, state: State) -> list[Row]:
    """List a hotel's rooms."""
    return listed(state["rooms"], "name", "price", hotel=key_in(state["hotels"], hotel_id))


def book_flight(trip_id: str, flight_id: str, state: State) -> Row:
    """Buy a new ticket."""
    return log(state, "booked", trip=key_in(state["trips"], trip_id), flight=_with_a_seat(flight_id, state)["id"])


def change_flight(booking_id: str, flight_id: str, state: State) -> Row:
    """Move a flight booking to another flight."""
    booking, flight = record(state["bookings"], booking_id), _with_a_seat(flight_id, state)
    require(booking["type"] == "flight", "That is not a flight booking.")
    return change(state["bookings"], booking_id, flight=flight["id"], day=flight["day"], leaves=flight["leaves"])


def book_room(trip_id: str, room_id: str, nights: int, state: State) -> Row:
    """Book a room from a trip's first day."""
    trip, room = key_in(state["trips"], trip_id), key_in(state["rooms"], room_id)
    return log(state, "booked", trip=trip, room=room, nights=as_amount(nights))


def book_taxi(trip_id: str, terminal: str, time: str, state: State) -> Row:
    """Book an airport pick-up (HH:MM) on a trip's first day."""
    terminal = terminal.upper().removeprefix("TERMINAL").strip()
    return log(state, "booked", trip=key_in(state["trips"], trip_id), terminal=terminal, time=as_time(time))


def cancel_booking(booking_id: str, state: State) -> Row:
    """Cancel a booking on its terms. It cannot be undone."""
    return change(state["bookings"], booking_id, cancelled=True)


def add_note(text: str, state: State) -> Row:
    """Leave a note for the desk."""
    return log(state, "notes", text=text)


def _with_a_seat(flight_id: str, state: State) -> Row:
    flight = record(state["flights"], flight_id)
    require(flight["seats"] and flight["status"] != "cancelled", "That flight has no seat.")
    return flight
