"""Whether anyone still waits for the work at hand, known wherever that work goes."""

from contextvars import ContextVar
from threading import Event

from askonce.errors import DeadlineExceeded

# Set by a transport. A deadline cancels its handler, but cannot stop the handler's thread.
gone: ContextVar[Event | None] = ContextVar("gone", default=None)


def require_waiting(caller_gone: Event | None) -> None:
    if caller_gone and caller_gone.is_set():
        raise DeadlineExceeded("the caller is no longer waiting")
