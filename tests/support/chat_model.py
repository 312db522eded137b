"""A scripted LangChain chat model for the ferry tasks."""

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult


class FerryChat(BaseChatModel):
    """It asks where the request names no island or a tool is missing, and repeats the last result."""

    model_name: str = "script"
    sign_off: str = ""

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        return self.bind(names=[tool["function"]["name"] for tool in tools])

    def _generate(self, messages, stop=None, run_manager=None, names=(), **_):
        return ChatResult(generations=[ChatGeneration(message=self._reply(messages, names))])

    def _reply(self, messages, names):
        said = " ".join(str(message.content) for message in messages[1:])
        results = [message for message in messages if isinstance(message, ToolMessage)]
        if not names:
            return AIMessage("yes")
        if "P-14" in said:
            return AIMessage(f"It leaves from P-14.{self.sign_off}")
        if "read_noticeboard" in names:
            call = "read_noticeboard", {"topic": "Skarra"}
        elif "Skarra" in said and not (results and results[-1].status == "error"):
            call = "find_pier", {"island": "Skarra"}
        elif "ask_human" in names and sum(result.status != "error" for result in results) == 0:
            call = "ask_human", {"question": "Which island?"}
        else:
            return AIMessage("I cannot tell.")
        return AIMessage("", tool_calls=[{"name": call[0], "args": call[1], "id": f"c{len(messages)}"}])
