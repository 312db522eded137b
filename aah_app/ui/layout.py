"""The look that all pages share, and small parts to build them from."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.context import Context

STATIC = Path(__file__).parent / "static"

_SAY_NOT_LOADED = """(error) => {
  console.error(error);
  const notice = Object.assign(document.createElement('p'), { className: 'banner bad', role: 'alert' });
  notice.textContent = `This part of the page did not load. Check that the server is running, and reload.\\n${error}`;
  element.replaceChildren(notice);
}"""


def theme() -> gr.themes.Base:
    """System fonts only: a web font would be a request to another server."""
    return gr.themes.Base(
        primary_hue="indigo",
        neutral_hue="slate",
        font=["system-ui", "-apple-system", "Segoe UI", "Roboto", "sans-serif"],
        font_mono=["ui-monospace", "SF Mono", "Consolas", "monospace"],
    ).set(
        body_background_fill="#f4f5f9",
        body_background_fill_dark="#0e1320",
        block_background_fill_dark="#171e2e",
        block_border_color_dark="#2b3550",
        button_primary_background_fill="#4f46e5",
        button_primary_background_fill_dark="#5b54ec",
        block_radius="10px",
        layout_gap="10px",
    )


def head(workshop: bool) -> str:
    sheets = sorted(STATIC.glob("*.css"), key=lambda sheet: (sheet.stem != "base", sheet.stem))
    links = "".join(f'<link rel="stylesheet" href="/aah/static/{sheet.name}">' for sheet in sheets)
    links += '<script type="module" src="/aah/static/dropdowns.js"></script>'
    return links + ("<script>document.documentElement.classList.add('large-type')</script>" if workshop else "")


def panel(script: str) -> gr.HTML:
    """An element that `mount` of `static/<script>.js` draws in."""
    # Gradio runs this through `Function`, whose code a browser may reuse with the base address of another server.
    mount = f"import(location.origin + '/aah/static/{script}.js').then((module) => module.mount(element))"
    mount += f".catch({_SAY_NOT_LOADED});"
    return gr.HTML("", js_on_load=mount, apply_default_css=False, elem_classes="aah", elem_id=f"{script}-panel")


def on_load(handler: Callable[..., Any], inputs: Sequence[Any], outputs: Sequence[Any]) -> Any:
    """Run a handler when the page that is being built is opened."""
    return Context.root_block.load(handler, inputs, outputs, show_progress="hidden")


def plain(text: str) -> str:
    """Text for a stock component. Gradio cannot send a lone surrogate."""
    return text.encode(errors="backslashreplace").decode()
