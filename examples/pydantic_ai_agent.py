"""Pydantic AI in AAH's seat: `aah run --model agent:examples/pydantic_ai_agent.py:agent`. It also reports its tokens.

AGENT_MODEL names the model, which OPENAI_BASE_URL and OPENAI_API_KEY reach.
"""

import os

from langchain_core.tools import BaseTool
from pydantic_ai import Agent, Tool
from pydantic_ai.models.openai import OpenAIChatModel

PROMPT = "Use the tools to do what the user wants. Ask the user when a fact is missing or a tool fails."
model = OpenAIChatModel(os.environ["AGENT_MODEL"])


def wrapped(tool: BaseTool) -> Tool:
    return Tool.from_schema(lambda **arguments: tool.invoke(arguments), tool.name, tool.description, tool.args_schema)


async def agent(request: str, tools: list[BaseTool]) -> dict:
    run = await Agent(model, instructions=PROMPT, tools=[wrapped(tool) for tool in tools]).run(request)
    return {"answer": run.output, "input_tokens": run.usage.input_tokens, "output_tokens": run.usage.output_tokens}
