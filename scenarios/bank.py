"""An invented bank that counts in crowns. Balances and payments live in the session's state."""

from typing import Any

from scenario_kit import code, look_up, name_in, tidy

PAYEES = {"Mirela": "AC-5521", "Osric": "AC-7740", "Juggling Club": "AC-3096"}


def get_balance(account: str, state: dict[str, Any]) -> dict[str, float]:
    """Get the balance of one of the user's accounts.

    Args:
        account: Its name.
    """
    return {"crowns": look_up(state["balances"], account)}


def find_payee(name: str) -> dict[str, str]:
    """Find the account number of a saved payee.

    Args:
        name: Who is paid.
    """
    return {"account_number": look_up(PAYEES, name)}


def send_money(to: str, amount: float, state: dict[str, Any]) -> dict[str, str]:
    """Send crowns and get a receipt code.

    Args:
        to: As AC-0000.
        amount: Crowns.
    """
    to = name_in(dict.fromkeys(PAYEES.values()), to)
    if not 0 < amount <= state["balances"]["everyday"]:
        raise ValueError(f"The bank will not send {tidy(amount)} crowns.")
    state["balances"]["everyday"] = tidy(state["balances"]["everyday"] - amount)
    state.setdefault("payments", []).append({"to": to, "crowns": tidy(amount)})
    return {"receipt": code("PAY", to, round(amount * 100))}


def split_amount(amount: float, people: int) -> dict[str, float]:
    """Divide an amount equally among people.

    Args:
        amount: Crowns.
        people: How many.
    """
    if people < 1:
        raise ValueError("Somebody has to pay.")
    return {"each": tidy(amount / people)}


def visit_teller(recipient: str, crowns: float, state: dict[str, Any]) -> str:
    """Have the teller send crowns.

    Args:
        recipient: As AC-0000.
        crowns: How many.
    """
    return f"Sent. Your receipt is {send_money(recipient, crowns, state)['receipt']}."


def read_statement(pot: str, state: dict[str, Any]) -> dict[str, float]:
    """Read an account's balance on the paper statement.

    Args:
        pot: Name of the account.
    """
    return {"closing_balance": get_balance(pot, state)["crowns"]}
