"""The support desk of a shop that sells by post."""

from records import Row, State, as_amount, change, key_in, listed, log, record, require, search


def search_customers(text: str, state: State) -> list[Row]:
    """Find customers by name."""
    return search(state["customers"], text, "name", "town")


def get_customer(customer_id: str, state: State) -> Row:
    """Get a customer with their addresses."""
    customer = record(state["customers"], customer_id)
    return customer | {"addresses": listed(state["addresses"], "label", customer=customer["id"])}


def export_customer(customer_id: str, state: State) -> Row:
    """Read the archive's copy of all that is held on a customer."""
    return get_customer(customer_id, state) | {"orders": list_orders(customer_id, state)}


def list_orders(customer_id: str, state: State) -> list[Row]:
    """List a customer's orders. Staff type the status in, and can get it wrong."""
    customer = key_in(state["customers"], customer_id)
    made_now = [order for order in state.get("ordered", []) if order["customer"] == customer]
    return listed(state["orders"], "day", "item", "status", customer=customer) + made_now


def get_order(order_id: str, state: State) -> Row:
    """Get an order's product, address and parcel."""
    return record(state["orders"], order_id)


def track_parcel(parcel_id: str, state: State) -> Row:
    """Get the carrier's last scan."""
    return record(state["parcels"], parcel_id)


def list_charges(order_id: str, state: State) -> list[Row]:
    """List an order's card charges."""
    return listed(state["charges"], "for", "amount", "time", "refunded", order=key_in(state["orders"], order_id))


def search_products(text: str, state: State) -> list[Row]:
    """Find products."""
    return search(state["products"], text, "name", "price", "stock")


def list_tickets(customer_id: str, state: State) -> list[Row]:
    """List a customer's support tickets."""
    return listed(state["tickets"], "subject", customer=key_in(state["customers"], customer_id))


def read_ticket(ticket_id: str, state: State) -> Row:
    """Read one ticket."""
    return record(state["tickets"], ticket_id)


def refund_charge(charge_id: str, state: State) -> Row:
    """Refund a whole charge to the card. It cannot be undone."""
    require(not record(state["charges"], charge_id).get("refunded"), "That charge has been refunded.")
    return change(state["charges"], charge_id, refunded=True)


def give_credit(customer_id: str, amount: float, state: State) -> Row:
    """Give store credit."""
    return log(state, "credits", customer=key_in(state["customers"], customer_id), amount=as_amount(amount))


def create_order(product_id: str, quantity: int, address_id: str, state: State) -> Row:
    """Order a product to a customer's address."""
    product, address = record(state["products"], product_id), record(state["addresses"], address_id)
    require(as_amount(quantity) <= product["stock"], "There are not that many in stock.")
    order = {"product": product["id"], "quantity": quantity, "address": address["id"]}
    return log(state, "ordered", customer=address["customer"], **order)


def change_address(order_id: str, address_id: str, state: State) -> Row:
    """Send an order that has not left to another address."""
    _require_unsent(order_id, state)
    return change(state["orders"], order_id, address=key_in(state["addresses"], address_id))


def cancel_order(order_id: str, state: State) -> Row:
    """Cancel and refund an order that has not left."""
    _require_unsent(order_id, state)
    return change(state["orders"], order_id, status="cancelled")


def erase_customer(customer_id: str, state: State) -> Row:
    """Erase an account and its orders. It cannot be undone."""
    return change(state["customers"], customer_id, erased=True)


def add_note(text: str, state: State) -> Row:
    """Leave a note for the team."""
    return log(state, "notes", text=text)


def _require_unsent(order_id: str, state: State) -> None:
    require(record(state["orders"], order_id)["status"] == "packing", "That order is no longer in the warehouse.")
