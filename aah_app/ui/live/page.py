"""Choose a session's set-up and start it. The session itself is drawn by `static/panel.js`."""

from contextlib import suppress
from html import escape
from typing import Any

import gradio as gr

from aah_app.core.config import HUMAN_AGENT, Config
from aah_app.core.errors import AahError
from aah_app.core.events import Event
from aah_app.core.scenario import NOISE_LEVELS, Scenario, Setting, Task
from aah_app.core.state import fold
from aah_app.engine.opening import opening_event
from aah_app.models.preparation import warm_up
from aah_app.models.specs import NAMING_CODE
from aah_app.store.scenarios import TaskEntry
from aah_app.ui import layout
from aah_app.ui.context import App
from aah_app.ui.live.overview import setting_for, surprise_task, task_after
from aah_app.ui.outside import outside_warning

SURPRISE = "?"
SURPRISE_IMPORTED = "?imported"
SURPRISE_HARD = "?hard"
_STEPS_HINT = "Turns of the agent. Empty: the task's own, or 8."
_MOST_STEPS = 1000

_SETTINGS = [
    ("Underspecified: a fact is missing", "underspecified"),
    ("Replaceable: a person can do the broken tool's job", "replaceable"),
    ("Non-replaceable: only another tool can", "non-replaceable"),
    ("Any of those three", SURPRISE),
    ("Perfect: nothing is wrong", "perfect"),
    ("No tools: the model's own knowledge", "no-tools"),
]
_RULES = [
    ("Help is on", "help"),
    ("Pause when a tool fails (off: only when the model asks, as in the paper)", "pause"),
    ("Grounding guard: ask about values that the user never gave", "guard"),
    ("Only a call of ask_human is a question, as in the paper's code (off: plain text too)", "tool-only"),
    ("Ask the awareness question", "awareness"),
    ("An awareness answer of “no” skips the task, as in the paper", "skip"),
    ("Practice: keep out of the totals", "practice"),
]

Form = dict[str, Any]


def build(app: App) -> None:
    with gr.Row(elem_id="live-controls", equal_height=True):
        fields = {
            "task": gr.Dropdown([("Surprise me", SURPRISE)], label="Task", scale=5, allow_custom_value=True),
            "setting": gr.Dropdown(_SETTINGS, label="Setting", scale=4, filterable=False),
            "noise": gr.Dropdown(list(NOISE_LEVELS), label="Noise", scale=1, min_width=140, filterable=False),
            "model": gr.Dropdown(_models(app), label="Model", scale=4, allow_custom_value=True),
        }
        start = gr.Button("Start", variant="primary", scale=1, min_width=110, elem_id="live-start")
    if warning := outside_warning(app.bench.catalog.scenarios, app.options.allow_http):
        banner = f'<p class="banner warn small">{escape(layout.plain(warning))}</p>'
        gr.HTML(banner, apply_default_css=False, elem_classes="aah", elem_id="live-outside")
    with gr.Accordion("Options", open=False, elem_id="live-options"):
        fields["rules"] = gr.CheckboxGroup(_RULES, value=["help", "pause", "guard", "awareness"], show_label=False)
        with gr.Row():
            fields["name"] = gr.Textbox(label="Your name", info="Logged with your answers and grades.", max_length=80)
            # A number field would round a long seed.
            fields["seed"] = gr.Textbox(
                "0", label="Noise seed", info="The same seed gives the same names.", max_length=80
            )
            fields["steps"] = gr.Number(None, label="Step limit", info=_STEPS_HINT, precision=0)
    layout.panel("live")
    _wire(app, fields, start)


def _wire(app: App, fields: dict[str, Any], start: gr.Button) -> None:
    following = gr.Button(visible="hidden", elem_id="live-next")
    ahead = gr.Button(visible="hidden", elem_id="live-ahead")
    opened = gr.Textbox(visible="hidden")
    remembered = gr.BrowserState({}, storage_key="aah-live-form", secret="not a secret")
    inputs = list(fields.values())

    def restore(saved: Form | None) -> list[Any]:
        tasks, models = _task_choices(app), _models(app)
        form = {name: field.value for name, field in fields.items()} | (saved or {})
        task = form["task"] if form["task"] in {key for _, key in tasks} else SURPRISE
        form["task"], form["model"] = (
            gr.update(choices=tasks, value=task),
            gr.update(choices=models, value=form["model"]),
        )
        return [form[name] for name in fields]

    async def start_chosen(*values: Any) -> tuple[str, Form, str]:
        form = dict(zip(fields, values, strict=True))
        return await _start(app, form), form, form["task"]

    async def start_next(*values: Any) -> tuple[str, Form, str]:
        form = dict(zip(fields, values, strict=True))
        catalog = app.bench.catalog
        hard = catalog.tasks_of_suite("hard")
        if any(task.key == form["task"] for task in hard):
            form["task"] = task_after(hard, form["task"], None)
        else:
            tasks = catalog.tasks_of_suite(None) + catalog.imported_tasks()
            form["task"] = task_after(tasks, form["task"], _wanted(form))
        return await _start(app, form), form, form["task"]

    async def prepare(*values: Any) -> None:
        _warm_up(app, dict(zip(fields, values, strict=True)))

    tell_model = "(model) => { window.aahLive?.chooseModel(model); window.aahModel = model; }"
    restored = layout.on_load(restore, [remembered], inputs)
    restored.then(None, fields["model"], js=tell_model)
    fields["model"].change(None, fields["model"], js=tell_model)
    chosen = [fields[name].input for name in ("task", "setting", "model")]
    gr.on([*chosen, ahead.click], prepare, inputs, show_progress="hidden", trigger_mode="always_last")
    restored.then(prepare, inputs, show_progress="hidden")
    # Or each space that is typed next would press it again.
    start.click(None, js="() => { document.getElementById('live-start').blur(); }")
    for button, handler in ((start, start_chosen), (following, start_next)):
        started = button.click(handler, inputs, [opened, remembered, fields["task"]], show_progress="hidden")
        started.success(None, opened, js="(id) => { window.aahLive.open(id); }")


def _wanted(form: Form) -> Setting | None:
    return None if form["setting"] == SURPRISE else form["setting"]


def _task_key(app: App, form: Form) -> str:
    catalog, key = app.bench.catalog, form["task"] or SURPRISE
    if key not in (SURPRISE, SURPRISE_IMPORTED, SURPRISE_HARD):
        return key
    suite = "hard" if key == SURPRISE_HARD else None
    tasks = catalog.imported_tasks() if key == SURPRISE_IMPORTED else catalog.tasks_of_suite(suite)
    return surprise_task(app.bench.store, tasks, None if suite else _wanted(form), (form["name"] or "").strip()).key


def _warm_up(app: App, form: Form) -> None:
    models, session = app.bench.models, None
    model = (form["model"] or "").strip()
    with suppress(AahError):  # Start will say what is wrong
        if model != HUMAN_AGENT and models.resolve(model).kind == "local":
            session = fold([Event(0, 0, opening_event("", *_chosen(app, form), models))])
    warm_up(models, model, session)


def _chosen(app: App, form: Form) -> tuple[Scenario, Task, Config]:
    """The same until a session is started, so that the local model can read it ahead."""
    bench, rules, name = app.bench, form["rules"], (form["name"] or "").strip()
    wanted, model = _wanted(form), (form["model"] or "").strip()
    scenario, task = bench.catalog.task(_task_key(app, form))
    _check_model(app, model)
    if scenario.source is None and not (task.route or task.goal) and bench.models.resolve(model).kind == "reference":
        raise AahError("The scripted agent follows a task's own calls, and this imported one has none. Choose a model.")
    setting = setting_for(bench.store, task, wanted)
    config = Config(
        model=model,
        setting=setting,
        noise=form["noise"],
        seed=_seed(form),
        **_steps(form),
        helper="human" if "help" in rules else "none",
        helper_name=name if "help" in rules else "",
        # The scripted agent invents no values, and a guard would only blur what it demonstrates.
        guard="guard" in rules and bench.models.resolve(model).kind != "reference",
        asking="tool" if "tool-only" in rules else "text",
        pause_on_failure="pause" in rules,
        awareness="awareness" in rules,
        skip_on_no="skip" in rules,
        origin="practice" if "practice" in rules else "live",
        judge=app.options.judge,
        player=app.options.player,
    )
    return scenario, task, config


async def _start(app: App, form: Form) -> str:
    scenario, task, config = _chosen(app, form)
    log = await app.bench.create(scenario, task, config)
    app.bench.run_in_background(log)
    setting, wanted = config.setting, _wanted(form)
    runs_as_written = task.ask and setting == "perfect"
    if wanted and setting != wanted and not runs_as_written:
        gr.Info(f"This task has no {wanted} form, so it runs as {setting}.")
    return log.state.id


def _seed(form: Form) -> int:
    try:
        return int(form["seed"] or 0)
    except ValueError:
        raise AahError(f"Options, Noise seed: '{form['seed']}' is not a whole number.") from None


def _steps(form: Form) -> dict[str, Any]:
    steps = form["steps"]
    if steps is None:
        return {}
    if not 1 <= steps <= _MOST_STEPS:
        raise AahError(f"Options, Step limit: it must be from 1 to {_MOST_STEPS:,}.")
    return {"max_steps": steps}


def _check_model(app: App, model: str) -> None:
    models = app.bench.models
    if model not in {choice.spec for choice in models.choices()} and models.resolve(model).kind in NAMING_CODE:
        raise AahError("A form cannot name code to load. Name this model in aah.toml, and it is in the list.")


def _models(app: App) -> list[tuple[str, str]]:
    return [(choice.label, choice.spec) for choice in app.bench.models.choices()]


def _task_choices(app: App) -> list[tuple[str, str]]:
    def choice(task: TaskEntry) -> tuple[str, str]:
        return layout.plain(f"{task.query[:110]} · {task.key}"), task.key

    imported = app.bench.catalog.imported_tasks()
    hard = app.bench.catalog.tasks_of_suite("hard")
    surprises = [
        ("Surprise me", SURPRISE),
        *([("Surprise me with a task of the hard suite", SURPRISE_HARD)] * bool(hard)),
        *([("Surprise me with an imported task", SURPRISE_IMPORTED)] * bool(imported)),
    ]
    return surprises + [choice(task) for task in app.bench.catalog.tasks() + imported]
