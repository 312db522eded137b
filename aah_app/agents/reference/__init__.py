"""The scripted agent. It follows a task's `calls` with what people really typed and tools really returned."""

from aah_app.agents.reference.agent import ReferenceAgent

__all__ = ["ReferenceAgent"]
