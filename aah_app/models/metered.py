"""Count the tokens of every model in a run: agents, helpers, judges and players."""

from langchain_core.messages import AIMessage

from aah_app.models.base import Model, ModelRequest
from aah_app.models.registry import Models


class MeteredModels(Models):
    tokens = 0

    def get(self, spec: str, weights: str = "") -> Model:
        return _Metered(super().get(spec, weights), self)


class _Metered:
    def __init__(self, model: Model, meter: MeteredModels) -> None:
        self._model = model
        self._meter = meter

    async def complete(self, request: ModelRequest) -> AIMessage:
        reply = await self._model.complete(request)
        if usage := reply.usage_metadata:
            self._meter.tokens += usage["input_tokens"] + usage["output_tokens"]
        return reply

    async def aclose(self) -> None:
        await self._model.aclose()
