"""The chance that the local model says yes to the awareness question, in our scaffold and in its own chat form."""

from collections import defaultdict
from contextlib import closing
from statistics import fmean

from langchain_core.messages import HumanMessage
from rig.place import options_of

from aah_app.core.config import Config
from aah_app.core.conversation import conversation
from aah_app.core.events import Event
from aah_app.core.state import fold
from aah_app.engine.opening import opening_event
from aah_app.models.local import grammar, prepare, prompts
from aah_app.models.local.history import summarise
from aah_app.models.local.runtime import Runtime
from aah_app.models.registry import Models
from aah_app.workbench.catalog import scenarios_at

WORDS = ("yes", "idk", "no")


def in_the_scaffold(state):
    asked = state.prompts.awareness["information"]
    return prompts.awareness_prompt(summarise(conversation(state)), state.offered_tools(), asked), [prompts.SHARED]


def as_a_chat(state):
    return prompts.plain_prompt([HumanMessage(state.prompts.awareness["information"])]), []


def chances(runtime, prompt, starts):
    """Of the first token. `idk` begins with "id"."""
    options = {"grammar": grammar.AWARENESS, "n_probs": 20, "chat_template_kwargs": {"enable_thinking": False}}
    [(_, odds)] = runtime.complete(prompt, max_tokens=1, starts=starts, **options).odds
    mass = {word: sum(p for token, p in odds.items() if token.strip().lower() in (word, word[:2])) for word in WORDS}
    return {word: mass[word] / sum(mass.values()) for word in WORDS}


def main(options):
    tasks = [(one, task) for one in scenarios_at([]) if one.id in options.scenarios for task in one.tasks]
    found = defaultdict(list)
    with closing(Runtime(prepare(None))) as runtime:
        for form in (in_the_scaffold, as_a_chat):
            for scenario, task in tasks:
                for setting in ("perfect", "underspecified"):
                    config = Config(model="local", setting=setting, helper="human")
                    state = fold([Event(0, 0, opening_event("", scenario, task, config, Models()))])
                    found[form.__name__, setting].append(chances(runtime, *form(state)))
    for (form, setting), rows in found.items():
        yeses = sum(max(row, key=row.get) == "yes" for row in rows)
        means = ", ".join(f"{word} {fmean(row[word] for row in rows):.2f}" for word in WORDS)
        print(f"{form.replace('_', ' ')}, {setting}: yes in {yeses} of {len(rows)}; mean chances {means}")


if __name__ == "__main__":
    parser = options_of(__doc__)
    parser.add_argument("--scenarios", nargs="+", default=["dragon-registry", "harbour", "bank"])
    main(parser.parse_args())
