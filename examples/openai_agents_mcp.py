"""The OpenAI Agents SDK in AAH's seat, over MCP: `aah run --model "command:python examples/openai_agents_mcp.py"`.

AGENT_MODEL names the model, which OPENAI_BASE_URL and OPENAI_API_KEY reach.
"""

import asyncio
import os
import sys

from agents import Agent, OpenAIChatCompletionsModel, RunConfig, Runner
from agents.mcp import MCPServerStreamableHttp
from openai import AsyncOpenAI

PROMPT = "Use the tools to do what the user wants. Ask the user when a fact is missing or a tool fails."
model = OpenAIChatCompletionsModel(os.environ["AGENT_MODEL"], AsyncOpenAI())


async def main() -> None:
    # By default this SDK gives a call five seconds, and a person takes longer.
    address = {"url": os.environ["AAH_MCP_URL"]}
    async with MCPServerStreamableHttp(address, client_session_timeout_seconds=None) as tools:
        agent = Agent("assistant", instructions=PROMPT, model=model, mcp_servers=[tools])
        run = await Runner.run(agent, sys.stdin.read(), max_turns=1000, run_config=RunConfig(tracing_disabled=True))
    print(run.final_output)


asyncio.run(main())
