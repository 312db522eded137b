"""One session as one HTML file that needs no server and no network."""

import html
import re
from pathlib import Path

from aah_app.core.events import to_json
from aah_app.core.state import SessionState
from aah_app.views.replay import replay_view

_STATIC = Path(__file__).parent / "static"
_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"


def saved_page(state: SessionState, warning: str = "") -> str:
    styles = _joined("base.css", "session.css", "replay.css")
    script = re.sub(r"^import .*\n", "", _joined("session.js", "replay-sent.js", "replay-player.js"), flags=re.M)
    # No text of the session's may close the element that carries it.
    data = to_json(replay_view(state, warning, with_requests=True)).replace("<", "\\u003c")
    title = html.escape(state.task_key.encode(errors="backslashreplace").decode())
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · AAH replay</title>
<link rel="icon" href="data:,">
<style>{styles}</style>
<body class="aah replay-saved">
<noscript>This replay needs JavaScript.</noscript>
<script type="application/json" id="session">{data}</script>
<script type="module">{script}
showSaved(JSON.parse(document.getElementById("session").textContent));
</script>
</body>
</html>
"""


def _joined(*names: str) -> str:
    return "\n".join((_STATIC / name).read_text(encoding="utf-8") for name in names)
