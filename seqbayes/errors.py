"""The errors that users see as one message, without a traceback."""


class LectureError(ValueError):
    """Bad input. The message names the setting or file; the command exits with status 2."""


class RenderError(RuntimeError):
    """Good input that could not be rendered, as when a worker is killed. The command exits with status 1."""
