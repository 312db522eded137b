"""LangChain's `create_agent` in AAH's seat: `aah run --model agent:examples/langchain_agent.py:agent`.

AGENT_MODEL names the model, which OPENAI_BASE_URL and OPENAI_API_KEY reach.
"""

import os

from langchain.agents import create_agent
from langchain_core.tools import BaseTool
from langchain_openai import ChatOpenAI

PROMPT = "Use the tools to do what the user wants. Ask the user when a fact is missing or a tool fails."
model = ChatOpenAI(model=os.environ["AGENT_MODEL"], use_responses_api=False)


def agent(request: str, tools: list[BaseTool]) -> str:
    graph = create_agent(model, tools, system_prompt=PROMPT)
    return graph.invoke({"messages": [("user", request)]})["messages"][-1].text
