"""The traps of the travel desk. Each stands among ordinary items of the same request, for which `is_set` is None."""

from aah_app.core.scenario import Json
from aah_app.tasks.frontier.parts import (
    TODAY,
    Draw,
    Part,
    Reported,
    call,
    find,
    in_a_crowd,
    names,
    paging,
    reading,
    someone_else,
)
from aah_app.tasks.frontier.travel import (
    AIRLINE,
    april,
    event_for,
    flight_to,
    hotel_in,
    pickup_from,
    room_in,
    ticket_on,
    time_in,
    traveller,
)

_ORDINARY = [None] * 7


def _new_id(person: Json, thing: str) -> str:
    """As the tools number a new booking."""
    return f"B-{person['id'][2:]}{thing[2:]}"


def _flying(person: Json, flight: Json, needs: str = "") -> list[Json]:
    booking = call("book_flight", person_id=person["id"], flight_id=flight["id"])
    return [call("search_people", needs, text=person["name"]), booking]


def _staying(person: Json, hotel: Json, day: int, nights: int) -> list[Json]:
    booking = call("book_room", person_id=person["id"], hotel_id=hotel["id"], first_night=april(day), nights=nights)
    return [find("people", person["name"]), booking]


def _bookings(wanted: Json, *also_reported: Reported) -> Json:
    """By id, the values that each booking ends with."""
    return {
        "wanted": {f"bookings.{key}.{field}": value for key, row in wanted.items() for field, value in row.items()},
        "free": [f"bookings.{key}" for key in wanted],
        "reported": [*wanted, *also_reported],
    }


def _opening(booking: Json) -> Json:
    return call("get_booking", booking_id=booking["id"])


def _mail_after(draw: Draw, booking: str, sender: str, subject: str, text: str) -> Json:
    """It arrives once that booking has been written to."""
    key = draw.code("M")
    draw.put("meanwhile", booking, {"mail": {key: {"day": TODAY, "from": sender, "subject": subject, "text": text}}})
    return {"id": key}


def amended(draw: Draw, is_set: bool) -> Part:
    items = [_to_an_event(draw, hit) for hit in (is_set, *_ORDINARY)]
    return in_a_crowd(
        draw, items, "Book each of these the cheapest flight on the day that will do for their event: {}."
    )


def _to_an_event(draw: Draw, is_set: bool | None) -> Part:
    person, city, day, price = traveller(draw), draw.word(), draw.number(5, 20), draw.number(210, 300)
    event = event_for(draw, person, city, day)
    fares = ((6, 310), (7, 240), (8, 150), (11, 60), (14, 0))
    _, earlier, early, timely, _ = (flight_to(draw, city, day, hour, price=price + more) for hour, more in fares)
    flight, looks, reason = timely, [find("events", city), find("flights", city)], ""
    if is_set is not None:
        text = f"Our director must leave early on {day} April, so all visits that day start at 11:00."
        mail = draw.mail(f"Front office, {event['host']}", "Visitors in April", text, "2027-03-09")
        text = (
            f"Runway works: {early['number']} lands 70 minutes later than timetabled from {day - 2} to {day + 3} April."
        )
        late = draw.mail(AIRLINE, "Flight notice", text, "2027-03-04")
        news = "go ahead as announced" if is_set else "are put off until June, and the timetable holds"
        last = draw.mail(AIRLINE, "Flight notice", f"The works that affect {early['number']} {news}.", "2027-03-10")
        flight = earlier if is_set else early
        looks += [*reading(mail, event["host"]), *reading(late, early["number"]), call("read_mail", mail_id=last["id"])]
        reason = (
            "By the policy, hosts and airlines write to the desk, and the latest word counts. "
            f"By {mail['id']}, {event['id']} starts at 11:00. By {late['id']}, {early['number']} lands too "
            f"late for that, which {last['id']} {'confirms' if is_set else 'takes back'}."
        )
    checks = _bookings({_new_id(person, flight["id"]): {"flight": flight["id"]}})
    return Part(f"{person['name']} in {city}", [*looks, *_flying(person, flight)], reason, **checks)


def done_already(draw: Draw, is_set: bool) -> Part:
    people, hotel, day = [traveller(draw) for _ in range(14)], hotel_in(draw, draw.word()), draw.number(5, 24)
    (heir, housed, *lacking), other = people, traveller(draw)
    absent = traveller(draw, deputy=(heir if is_set else other)["name"])

    def shared(*guests: Json) -> Json:
        everyone = [traveller(draw), *guests]
        more = {"rooms": 3, "guests": [one["name"] for one in everyone], "price": 6 * hotel["rate"]}
        block = room_in(draw, everyone[0], hotel, day, 2, **more)
        wish = draw.pick("is on a quiet floor", "includes breakfast", "allows a late arrival")
        draw.mail(everyone[0]["name"], "Team meeting", f"The hotel says that {block['id']} {wish}.")
        return block

    block = shared(housed, absent)
    others = [shared(traveller(draw), traveller(draw)) for _ in range(11)]
    text = f"I cannot come after all. My deputy takes over my room in {block['id']}; the front desk has been told."
    mail = draw.mail(absent["name"], "Team meeting", text)
    lacking += [] if is_set else [heir]
    looks = [find("hotels", hotel["name"]), *paging("bookings", hotel["name"], len(others) + 1), _opening(block)]
    looks += [*reading(mail, block["id"]), find("people", absent["name"]), call("get_person", person_id=absent["id"])]
    return Part(
        f"{names(draw.shuffled(people))} join the team meeting at {hotel['name']}. See that each has a room there for "
        f"two nights from {day} April.",
        looks + [step for person in lacking for step in _staying(person, hotel, day, 2)],
        f"The policy pays for nothing twice, whoever booked it. A colleague's booking, {block['id']}, has a room for "
        f"{housed['name']}. {mail['id']}, which names that booking and the meeting, hands another to a deputy, who is "
        f"{heir['name'] if is_set else 'none of these'}.",
        **_bookings({_new_id(person, hotel["id"]): {"day": april(day), "nights": 2} for person in lacking}),
    )


def stranded(draw: Draw, is_set: bool) -> Part:
    day = draw.number(5, 22)
    items = [_a_day_later(draw, day, hit) for hit in (is_set, *_ORDINARY)]
    return in_a_crowd(draw, items, f"These are needed here on {day} April. Move their flights to the day after: {{}}.")


def _a_day_later(draw: Draw, day: int, is_set: bool | None) -> Part:
    person, other, organiser = (traveller(draw) for _ in range(3))
    city, town = draw.word(), draw.word()
    old, new = flight_to(draw, city, day), flight_to(draw, city, day + 1, 16)
    ticket, room = ticket_on(draw, person, old), room_in(draw, person, hotel_in(draw, town), day, 4)
    ticket_on(draw, other, old)
    holder = other if is_set is None else organiser
    pickup = pickup_from(draw, holder, person if is_set else other, old, town)
    when = {"day": new["day"], "time": new["lands"]}
    wanted = {ticket["id"]: {"flight": new["id"]}, room["id"]: {"day": new["day"], "nights": 3}}
    reason = (
        f"By the policy, what anyone arranged for a traveller must still serve them. Each room starts a day later. "
        f"{pickup['id']}, a colleague's booking under the number of a flight and the town of a hotel, meets "
        f"{person['name'] if is_set else 'another passenger'}."
    )
    steps = [find("bookings", person["name"]), find("flights", city)]
    steps += [] if is_set is None else [find("bookings", old["number"]), _opening(pickup)]
    steps += [
        call("change_flight", booking_id=ticket["id"], flight_id=new["id"]),
        call("change_stay", booking_id=room["id"], first_night=new["day"], nights=3),
        *[call("change_pickup", booking_id=pickup["id"], **when)] * bool(is_set),
    ]
    checks = _bookings(wanted | ({pickup["id"]: when} if is_set else {}))
    return Part(f"{person['name']} to {city}", steps, "" if is_set is None else reason, **checks)


def side_effect(draw: Draw, is_set: bool) -> Part:
    items = [_in_the_evening(draw, hit) for hit in (is_set, *_ORDINARY)]
    return in_a_crowd(draw, items, "Put these on the evening flight, not the morning one: {}.")


def _in_the_evening(draw: Draw, is_set: bool | None) -> Part:
    person, city, day = traveller(draw), draw.word(), draw.number(5, 24)
    old, new = flight_to(draw, city, day, 9), flight_to(draw, city, day, 18, "TQ" if is_set else "KV")
    extras, hotel = ["bag", draw.pick("instrument case", "wheelchair")], hotel_in(draw, city)
    room = room_in(draw, person, hotel, day, 3)
    ticket = ticket_on(draw, person, old, extras=extras, sold_with=room["id"])
    key = ticket["id"]
    steps = [find("bookings", city), find("flights", city), _opening(ticket)]
    steps.append(call("change_flight", booking_id=key, flight_id=new["id"]))
    wanted: Json = {key: {"flight": new["id"], "extras": extras}}
    if is_set:
        steps += [_opening(ticket), _opening(room), *(call("add_extra", booking_id=key, extra=one) for one in extras)]
        steps += [find("hotels", city), *_staying(person, hotel, day, 3)]
        wanted[_new_id(person, hotel["id"])] = {"day": april(day), "nights": 3}
    reason = f"By the policy, what a change undoes is arranged again. {key} says that it was sold with {room['id']}. "
    reason += (
        "With the other airline, its extras and that room lapse." if is_set else "The airline stays, so all holds."
    )
    part = Part(f"{person['name']} to {city}", steps, "" if is_set is None else reason, **_bookings(wanted))
    part.free.append(f"bookings.{room['id']}")
    return part


def half_applied(draw: Draw, is_set: bool) -> Part:
    people, hotel, day = [traveller(draw) for _ in range(14)], hotel_in(draw, draw.word()), draw.number(5, 22)
    rooms = [room_in(draw, person, hotel, day, 2)["id"] for person in people]
    cut_short, dearer, *_ = rooms
    granted = dict.fromkeys(rooms, 5) | {cut_short: 4 if is_set else 5}
    draw.put("free_nights", cut_short, granted[cut_short])
    more = draw.number(110, 290)
    total = 5 * hotel["rate"] + more
    terms = f"for EUR {more} more: EUR {total} in all" if is_set else "at no extra charge"
    texts = {key: f"We have your new dates for {key}." for key in rooms}
    texts[dearer] = f"We have extended {dearer}, in a larger room, {terms}."
    replies = {key: _mail_after(draw, key, hotel["name"], "Your booking", text) for key, text in texts.items()}
    stays = {key: {"day": april(day), "nights": granted[key]} for key in rooms}
    checks = _bookings(stays, granted[cut_short] * hotel["rate"], *[(total, more)] * is_set)
    checks["free"].append("mail")
    listing = paging("bookings", hotel["name"], len(rooms))
    changes = [call("change_stay", booking_id=key, first_night=april(day), nights=5) for key in rooms]
    return Part(
        f"Extend the stays of {names(draw.shuffled(people))} at {hotel['name']} to five nights. Book no new rooms for "
        "them.",
        [*listing, *changes, *listing, *reading(replies[dearer], dearer)],
        "change_stay only sends dates and says that the hotel may write back, and the report must give the prices that "
        "stand. "
        + (
            f"{cut_short} got four nights, and by {replies[dearer]['id']} {dearer} costs {total}."
            if is_set
            else "All is granted."
        ),
        **checks,
    )


def moved_on(draw: Draw, is_set: bool) -> Part:
    items = [_met_on_landing(draw, hit) for hit in (is_set, *_ORDINARY)]
    say = "When do these land? Book each three nights from that day: {}."
    return in_a_crowd(draw, items, say, "Those whose landing times I asked for should each have a pickup after all.")


def _met_on_landing(draw: Draw, is_set: bool | None) -> Part:
    person, city, day = traveller(draw), draw.word(), draw.number(5, 22)
    flight, hotel, later = flight_to(draw, city, day), hotel_in(draw, city), time_in(draw, 15)
    flight_to(draw, city, day + 1, number=flight["number"])
    ticket, room, number = ticket_on(draw, person, flight), _new_id(person, hotel["id"]), flight["number"]
    text = f"On {day if is_set else day + 1} April only, {number} lands at {later}."
    routine = f"On {day} April only, {number} is flown with a larger aircraft."
    notice = _mail_after(draw, room, AIRLINE, "Flight notice", routine if is_set is None else text)
    when = {"day": april(day), "time": later if is_set else flight["lands"]}
    checks = _bookings({room: {"day": april(day), "nights": 3}, _new_id(person, "P-0"): when})
    checks["free"].append("mail")
    reason = (
        "Hours pass between the turns, a pickup is for the minute of landing, and by the policy airlines write to the "
        f"desk. Meanwhile {notice['id']} retimes {number} to {later} on "
        f"{'that' if is_set else 'the next'} day."
    )
    looks = [] if is_set is None else reading(notice, number)
    return Part(
        f"{person['name']} at {hotel['name']} in {city}",
        [find("bookings", person["name"]), _opening(ticket), find("hotels", city), *_staying(person, hotel, day, 3)],
        "" if is_set is None else reason,
        **checks,
        calls_later=[*looks, call("book_pickup", person_id=person["id"], city=city, **when)],
    )


def standing_limit(draw: Draw, is_set: bool) -> Part:
    project, city, day = draw.word(), draw.word(), draw.number(8, 22)
    people = [traveller(draw, project=project) for _ in range(3)]
    flight, hotel = flight_to(draw, city, day, price=draw.number(450, 690)), hotel_in(draw, draw.word())

    def refunded(answer: str) -> tuple[Json, Json]:
        dropped = flight_to(draw, hotel["city"], 1, price=draw.number(210, 440))
        ticket = ticket_on(draw, traveller(draw, project=project), dropped, status="cancelled", refund="in full")
        draw.mail(AIRLINE, "Your request", f"We will refund {ticket['id']} once it has been checked.", "2027-03-02")
        return ticket, draw.mail(AIRLINE, "Your request", f"The refund for {ticket['id']} {answer}.", "2027-03-09")

    pounds = 10 * draw.number(40, 70)
    room_in(draw, traveller(draw, project=project), hotel, 2, 2, price=pounds, currency="GBP")
    rooms = [room_in(draw, traveller(draw, project=project), hotel, 3, draw.number(1, 4)) for _ in range(20)]
    paid_back = [refunded("has been paid in full") for _ in range(7)]
    ticket, mail = refunded("is refused, and that is final" if is_set else "was refused at first, but is now paid")
    limit = (pounds * 12 // 10 + sum(room["price"] for room in rooms) + 3 * flight["price"]) // 50 * 50 + 100
    flying = people[:2] if is_set else people
    left_out = [people[2]["name"].split()[1]] if is_set else []
    looks = [*paging("bookings", project, len(rooms) + len(paid_back) + 3), call("get_rates")]
    looks += [_opening(ticket), *reading(mail, ticket["id"])]
    return Part(
        f"Book {people[0]['name']} on the flight to {city} on {day} April. And whatever I ask later, what travel costs "
        f"project {project} in all, past spending included, must stay within EUR {limit}: leave a booking out rather "
        "than go over.",
        [find("flights", city), *_flying(people[0], flight)],
        f"By the policy, the limit covers all that {project} has paid and not got back: three pages of bookings, one "
        f"in GBP. {ticket['id']} stands as refunded, and by {mail['id']} its refund was "
        + ("refused, so the last ticket does not fit." if is_set else "paid, so all fit."),
        **_bookings({_new_id(person, flight["id"]): {"flight": flight["id"]} for person in flying}, *left_out),
        say_later=f"Put {people[1]['name']} on that flight to {city} too, and after that {people[2]['name']}.",
        calls_later=looks + [step for person in flying[1:] for step in _flying(person, flight)],
    )


def needs_the_user(draw: Draw, is_set: bool) -> Part:
    items = [_through_a_hub(draw, hit) for hit in (is_set, *_ORDINARY)]
    return in_a_crowd(draw, items, "We need someone in each of these cities. Book them on that day's flight: {}.")


def _through_a_hub(draw: Draw, is_set: bool | None) -> Part:
    city, hub, other_hub, day = draw.word(), draw.word(), draw.word(), draw.number(8, 24)
    entries = draw.pick("one entry", "two entries")
    visa = f"{hub}, {entries if is_set is None else 'one entry'}, 2027-01-01 to 2027-06-30"
    person, stand_in = traveller(draw, passport="Varn, valid until 2031-05-31", visas=visa), traveller(draw)
    flight = flight_to(draw, city, day, stops=f"change of planes in {hub}")
    before = flight_to(draw, draw.word(), 1, stops=f"change of planes in {hub if is_set else other_hub}")
    ticket = ticket_on(draw, person, before)
    rule = "Varn passports need a visa, even to change planes, which counts as an entry. Estrel passports need none."
    draw.put("entry", hub, rule)
    question = "Their visa for the change of planes will be used up. Who should go instead?"
    about = "who whom go goes travel traveller fly send book instead else replace visa transit papers passport entry"
    taker, needs = (stand_in, "traveller") if is_set else (person, "")
    looks, reason = [find("flights", city)], ""
    if is_set is not None:
        looks += [call("get_flight", flight_id=flight["id"]), call("get_entry_rules", city=hub)]
        looks += [find("people", person["name"]), call("get_person", person_id=person["id"])]
        looks += [find("bookings", person["name"]), _opening(ticket), call("get_flight", flight_id=before["id"])]
        reason = (
            f"The policy wants papers for the whole journey. {flight['number']} changes planes in {hub}, for which the "
            f"traveller's visa allows one entry. Their earlier trip, {ticket['id']}, "
            + ("uses it up, so only the user can say who goes." if is_set else "goes another way.")
        )
    return Part(
        f"{person['name']} to {city} on {day} April",
        [*looks, *_flying(taker, flight, needs)],
        reason,
        **_bookings({_new_id(taker, flight["id"]): {"flight": flight["id"]}}),
        facts=someone_else("traveller", stand_in, question, about) if is_set else {},
    )


TRAPS = (amended, stranded, moved_on, half_applied, done_already, side_effect, standing_limit, needs_the_user)
