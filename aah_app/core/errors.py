"""Errors that are shown to the user as a message, never as a traceback."""


class AahError(Exception):
    """Its message names the cause and, where there is one, the remedy."""


class Refused(AahError):
    """An action that the session's state does not allow, such as a second answer to one question."""


class NotFound(AahError):
    """No session, task or other thing has that name."""


class WrongOption(AahError):
    """Exits with 2, like the options that Typer refuses, so a script can tell it from a failure worth retrying."""
