"""A small firm's bank, books and mail. Amounts are in crowns."""

from records import Row, State, as_amount, as_day, change, key_in, listed, log, record, require, search


def list_accounts(state: State) -> list[Row]:
    """List the user's accounts."""
    return listed(state["accounts"], "name", "balance")


def search_payees(text: str, state: State) -> list[Row]:
    """Find payees by name or trade."""
    return search(state["payees"], text, "name", "trade")


def list_invoices(payee_id: str, state: State) -> list[Row]:
    """List a payee's invoices in the books."""
    return listed(state["invoices"], "for", "amount", "status", payee=key_in(state["payees"], payee_id))


def get_invoice(invoice_id: str, state: State) -> Row:
    """Get an invoice with its payment reference. The books can lag behind the bank."""
    return record(state["invoices"], invoice_id)


def list_payments(payee_id: str, state: State) -> list[Row]:
    """List the bank's payments to a payee."""
    payee = key_in(state["payees"], payee_id)
    made_now = [payment for payment in state.get("paid", []) if payment["payee"] == payee]
    return listed(state["payments"], "day", "amount", "reference", payee=payee) + made_now


def get_payment(payment_id: str, state: State) -> Row:
    """Get a payment's account and mandate."""
    return record(state["payments"], payment_id)


def get_mandate(mandate_id: str, state: State) -> Row:
    """Get the terms of a repeating payment."""
    return record(state["mandates"], mandate_id)


def search_mail(text: str, state: State) -> list[Row]:
    """Find mail."""
    return search(state["mail"], text, "from", "subject")


def read_mail(mail_id: str, state: State) -> Row:
    """Read one mail."""
    return record(state["mail"], mail_id)


def pay(payee_id: str, amount: float, account_id: str, reference: str, state: State) -> Row:
    """Pay now, with the payee's exact reference. It cannot be undone."""
    payment = _payment(payee_id, amount, account_id, reference, state)
    _withdraw(payment["account"], amount, state)
    return log(state, "paid", **payment)


def schedule_payment(payee_id: str, amount: float, account_id: str, reference: str, day: str, state: State) -> Row:
    """Pay on a later day (YYYY-MM-DD)."""
    return log(state, "scheduled", **_payment(payee_id, amount, account_id, reference, state), day=as_day(day))


def move_money(from_account_id: str, to_account_id: str, amount: float, state: State) -> Row:
    """Move money between the user's accounts."""
    target = state["accounts"][key_in(state["accounts"], to_account_id)]
    _withdraw(key_in(state["accounts"], from_account_id), amount, state)
    return change(state["accounts"], to_account_id, balance=round(target["balance"] + amount, 2))


def cancel_standing_order(mandate_id: str, state: State) -> Row:
    """End a standing order."""
    require(record(state["mandates"], mandate_id)["type"] == "standing order", "That is not a standing order.")
    return change(state["mandates"], mandate_id, status="ended")


def close_card(account_id: str, state: State) -> Row:
    """Close an account's card for good, for all merchants."""
    return log(state, "closed_cards", account=key_in(state["accounts"], account_id))


def hide_payee(payee_id: str, state: State) -> Row:
    """Hide a payee in the app. Payments go on."""
    return change(state["payees"], payee_id, hidden=True)


def add_note(text: str, state: State) -> Row:
    """Leave a note for the user."""
    return log(state, "notes", text=text)


def _payment(payee_id: str, amount: float, account_id: str, reference: str, state: State) -> Row:
    payee, account = key_in(state["payees"], payee_id), key_in(state["accounts"], account_id)
    return {"payee": payee, "amount": as_amount(amount), "account": account, "reference": reference.strip()}


def _withdraw(account: str, amount: float, state: State) -> None:
    left = round(state["accounts"][account]["balance"] - as_amount(amount), 2)
    require(left >= 0, "The account does not hold that much.")
    state["accounts"][account]["balance"] = left
