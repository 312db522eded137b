"""The records of the accounts desk. Ordinary ones have every feature that a trap uses, so none gives a trap away."""

from typing import Any

from aah_app.core.scenario import Json
from aah_app.tasks.frontier.parts import Draw

_GOODS = ("cable", "filters", "lamps", "packaging", "paint", "pumps", "shelving", "toner")
_SERVICES = ("backups", "domain names", "e-signatures", "maps", "monitoring", "phone lines", "stock photos")
_NEWS = ("Our new price list is out.", "We are closed over Easter.", "Our office has a new phone number.")
_PROJECTS = ("Overheads", "Showroom", "Workshop")
_DELIVERIES = (
    ["{} came in, complete."],
    ["{} came in a day late, but complete."],
    ["One carton of {} was dented. Nothing inside is damaged."],
    ["{} came a box short. Their rep will send it.", "The missing box of {} came today."],
)


def fill(draw: Draw) -> None:
    """The ordinary records, among which a task's own stand."""
    for _ in range(14):
        person = colleague(draw)
        delivered(draw, invoice_from(draw, supplier(draw)))
        claim(draw, person, f"Taxi and lunch, receipt {draw.code('R')}", draw.number(30, 400))
        renewed(draw, subscription(draw, person, card(draw, person["name"])))
        absence(draw, person, 22, 26)
        draw.mail(person["name"], "Next week", "I am away from the 22nd, as planned.")


def colleague(draw: Draw, **more: Any) -> Json:
    return draw.person(**{"works_at": f"{draw.word()} site"} | more)


def absence(draw: Draw, person: Json, first: int, last: int) -> None:
    draw.add("absences", "A", name=person["name"], first_day=f"2027-03-{first:02}", last_day=f"2027-03-{last:02}")


def supplier(draw: Draw, **more: Any) -> Json:
    name = f"{draw.word()} {draw.pick('Ltd', 'Supply', 'Works')}"
    other_names: list[Json] = [{}, {"trades_as": f"{draw.word()} Hardware"}, {"collected_by": f"{draw.word()} Finance"}]
    made = draw.add("suppliers", "S", **{"name": name, "terms_days": 30} | draw.random.choice(other_names) | more)
    draw.mail(name, "Your account", f"Thank you for paying {settled(draw, made)['number']}. {draw.pick(*_NEWS)}")
    return made


def invoice_from(draw: Draw, seller: Json, goods: str = "", **more: Any) -> Json:
    row = {"day": f"2027-02-{draw.number(10, 26)}", "supplier": seller["name"], "number": draw.code("N")}
    row |= {"order": draw.code("PO"), "for": goods or draw.pick(*_GOODS), "project": draw.pick(*_PROJECTS)}
    row |= {"amount": draw.number(600, 4800), "currency": "EUR", "paid": 0, "status": "open"}
    return draw.add("invoices", "I", **row | more)


def settled(draw: Draw, seller: Json, goods: str = "", amount: int = 0, **more: Any) -> Json:
    amount = amount or 10 * draw.number(60, 300)
    invoice = invoice_from(draw, seller, goods, amount=amount, paid=amount, status="paid", **more)
    payment = {"to": seller.get("collected_by", seller["name"]), "amount": amount, "currency": invoice["currency"]}
    draw.add("bank", "T", day=f"2027-03-0{draw.number(1, 5)}", **payment, reference=invoice["number"])
    return invoice


def delivered(draw: Draw, invoice: Json) -> Json:
    """Gives the invoice, after routine mail about its goods."""
    sender, first = colleague(draw)["name"], draw.number(1, 5)
    for day, text in enumerate(draw.random.choice(_DELIVERIES), first):
        draw.mail(sender, "Re: delivery", text.format(invoice["order"]), f"2027-03-{day:02}")
    return invoice


def claim(draw: Draw, person: Json, receipts: str, amount: int, **more: Any) -> Json:
    row = {"day": draw.past_day(), "by": person["name"], "project": draw.pick(*_PROJECTS), "amount": amount}
    made = draw.add("claims", "X", **row | {"status": "reimbursed", "receipts": receipts} | more)
    if made["status"] == "reimbursed":
        draw.add("bank", "T", day=made["day"], to=person["name"], amount=amount, currency="EUR", reference=made["id"])
    return made


def card(draw: Draw, holder: str, **more: Any) -> Json:
    return draw.add("cards", "C", **{"holder": holder, "limit": 100 * draw.number(8, 15), "status": "active"} | more)


def subscription(draw: Draw, owner: Json, charged: Json, monthly: int = 0, **more: Any) -> Json:
    row = {"service": draw.pick(*_SERVICES), "owner": owner["name"], "card": charged["id"]}
    return draw.add("subscriptions", "U", **row | more, monthly=monthly or draw.number(20, 45))


def renewed(draw: Draw, running: Json) -> Json:
    """Gives the subscription, after routine mail from its owner."""
    news = draw.pick("for another year, at the old price", "with no change in what it costs")
    draw.mail(running["owner"], "Subscription", f"I have renewed my plan for {running['service']}, {news}.")
    return running
