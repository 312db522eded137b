"""The records of the travel desk. Each brings routine mail, so a search that finds something is no sign of a trap."""

from typing import Any

from aah_app.core.scenario import Json
from aah_app.tasks.frontier.parts import Draw

AIRLINE = "Airline service"
_PROJECTS = ("Overheads", "Sales tour", "Training")
_NOTICES = ("Check-in for {} opens a day ahead.", "{} leaves from another gate.", "No hot meal is served on {}.")


def fill(draw: Draw) -> None:
    """The ordinary records, among which a task's own stand."""
    draw.tables |= {"entry": {}, "free_nights": {}}
    for _ in range(14):
        person, city, day = traveller(draw), draw.word(), draw.number(5, 24)
        ticket_on(draw, person, flight_to(draw, city, day))
        flight_to(draw, city, day + 1)
        room_in(draw, person, hotel_in(draw, city), day, 2)
        event_for(draw, person, city, day + 1)


def april(day: int) -> str:
    return f"2027-04-{day:02}"


def time_in(draw: Draw, hour: int) -> str:
    return f"{hour:02}:{5 * draw.number(1, 10):02}"


def traveller(draw: Draw, **more: Any) -> Json:
    papers = {"passport": f"Estrel, valid until {draw.number(2030, 2034)}-01-31", "visas": "none"}
    return draw.person(**{"project": draw.pick(*_PROJECTS), **papers, **more})


def flight_to(draw: Draw, city: str, day: int, hour: int = 12, airline: str = "KV", **more: Any) -> Json:
    row = {"day": april(day), "number": draw.code(airline), "city": city, "lands": time_in(draw, hour)}
    flight = draw.add("flights", "F", **row | {"price": draw.number(210, 690), "stops": "none"} | more)
    for notice in draw.shuffled(list(_NOTICES))[: draw.number(1, 3)]:
        draw.mail(AIRLINE, "Flight notice", notice.format(flight["number"]))
    return flight


def hotel_in(draw: Draw, city: str) -> Json:
    name = f"Hotel {draw.word()}"
    draw.mail(name, "Your booking", draw.pick("Breakfast is now served from 06:30.", "Our car park is being repaved."))
    return draw.add("hotels", "H", name=name, city=city, rate=draw.number(105, 195))


def event_for(draw: Draw, person: Json, city: str, day: int, starts: str = "15:00") -> Json:
    row = {"day": april(day), "starts": starts, "title": draw.pick("Audit", "Contract talks", "Workshop")}
    host = f"{draw.word()} Group"
    draw.mail(host, "Our meeting", f"We expect {person['name']} on {day} April at {starts}.", "2027-03-01")
    draw.mail(f"Front office, {host}", "Visitors in April", "Please sign in at the front desk.", "2027-03-02")
    return draw.add("events", "V", **row, city=city, attendee=person["name"], host=host)


def booking_by(draw: Draw, person: Json, kind: str, **more: Any) -> Json:
    row = {"kind": kind, "holder": person["name"], "project": person["project"], "currency": "EUR"}
    return draw.add("bookings", "B", **row | {"status": "confirmed"} | more)


def ticket_on(draw: Draw, person: Json, flight: Json, **more: Any) -> Json:
    row = {field: flight[field] for field in ("day", "number", "city", "price")}
    return booking_by(draw, person, "flight", **row | {"flight": flight["id"], "extras": []} | more)


def room_in(draw: Draw, person: Json, hotel: Json, day: int, nights: int, **more: Any) -> Json:
    row = {"day": april(day), "hotel": hotel["name"], "city": hotel["city"], "nights": nights}
    return booking_by(draw, person, "room", **row | {"price": nights * hotel["rate"]} | more)


def pickup_from(draw: Draw, holder: Json, passenger: Json, flight: Json, city: str) -> Json:
    ride = {"day": flight["day"], "time": flight["lands"], "number": flight["number"], "price": 45}
    return booking_by(draw, holder, "pickup", **ride, city=city, passenger=passenger["name"])
