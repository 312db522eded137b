"""Serve the local model's weights through llama.cpp's server, so that the example agents need no key.

    python examples/serve_local_model.py [REPO_OR_PATH]

It prints the variables that point the examples at it, and runs until Ctrl-C.
"""

import os
import sys
import threading
from contextlib import suppress

import xllamacpp

from aah_app.models.local.files import prepare

PORT = 8177
# The SmolLM models' own templates leave out tools or past calls, and an agent's loop needs both.
TEMPLATE = r"""
{{- "<|im_start|>system\nReasoning Mode: /no_think\n\n" }}
{%- for message in messages if message.role == "system" %}{{ message.content + "\n" }}{% endfor %}
{%- if tools %}
    {{- "\nYour tools:\n<tools>\n" }}
    {%- for tool in tools %}{{ tool | tojson }}{{ "\n" }}{% endfor %}
    {{- '</tools>\nTo call one, write:\n<tool_call>\n{"name": "NAME", "arguments": {...}}\n</tool_call>' }}
{%- endif %}
{{- "<|im_end|>\n" }}
{%- for message in messages if message.role != "system" %}
    {%- if message.role == "tool" %}
        {{- "<|im_start|>user\n<tool_response>\n" + message.content + "\n</tool_response>" }}
    {%- else %}
        {{- "<|im_start|>" + message.role + "\n" + (message.content or "") }}
        {%- for call in message.tool_calls or [] %}
            {{- '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' }}
            {{- call.function.arguments | tojson }}{{ "}\n</tool_call>" }}
        {%- endfor %}
    {%- endif %}
    {{- "<|im_end|>\n" }}
{%- endfor %}
{%- if add_generation_prompt %}{{ "<|im_start|>assistant\n" }}{% endif %}
""".strip()

params = xllamacpp.CommonParams()
params.model.path = str(prepare(sys.argv[1] if len(sys.argv) > 1 else None))
params.hostnames, params.port = ["127.0.0.1"], PORT
params.chat_template = TEMPLATE
params.n_ctx, params.n_predict, params.n_parallel = 4096, 256, 1
params.sampling.temp = 0
if threads := int(os.environ.get("AAH_THREADS", 0)):
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
params.verbosity = 1
params.ui = False
server = xllamacpp.Server(params)
print(f"export AGENT_MODEL=local OPENAI_API_KEY=none OPENAI_BASE_URL=http://127.0.0.1:{PORT}/v1", flush=True)
with suppress(KeyboardInterrupt):
    threading.Event().wait()
