"""An invented household of pets. Visits to the vet live in the session's state."""

from typing import Any

from scenario_kit import code, look_up, name_in, tidy

WEIGHTS = {"Admiral": 14, "Noodle": 6, "Professor": 23}


def pet_weight(pet: str) -> dict[str, int]:
    """Get a pet's weight in kg.

    Args:
        pet: Its name.
    """
    return {"kg": look_up(WEIGHTS, pet)}


def daily_food(kg: float, grams_per_kg: float) -> dict[str, float]:
    """Multiply a pet's weight by its food ration.

    Args:
        kg: The weight.
        grams_per_kg: The ration.
    """
    return {"grams_a_day": tidy(kg * grams_per_kg)}


def book_vet(pet: str, day: str, state: dict[str, Any]) -> dict[str, str]:
    """Book a vet visit and get a booking code.

    Args:
        pet: Its name.
        day: A weekday.
    """
    pet, day = name_in(WEIGHTS, pet), name_in(state["free_slots"], day)
    if not state["free_slots"][day]:
        raise ValueError(f"The vet is fully booked on {day}.")
    state["free_slots"][day] -= 1
    state.setdefault("visits", []).append({"pet": pet, "day": day})
    return {"booking": code("VET", pet, day)}


def phone_clinic(animal: str, weekday: str, state: dict[str, Any]) -> str:
    """Book a vet visit by phone.

    Args:
        animal: Name of the pet.
        weekday: The day.
    """
    return f"You are booked under {book_vet(animal, weekday, state)['booking']}."
