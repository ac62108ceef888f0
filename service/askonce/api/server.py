"""The life of a server: bind, load, serve, drain."""

import asyncio
import contextlib
import gc
import logging
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import NamedTuple

import uvicorn

from askonce.api.dispatch import Dispatcher
from askonce.api.grpc_transport import GrpcTransport
from askonce.api.handlers import Handlers
from askonce.api.http_transport import http_app, is_loopback
from askonce.app import open_app
from askonce.encoder.queue import Lane
from askonce.errors import FailedPrecondition
from askonce.metrics import Metrics
from askonce.question import Question
from askonce.settings import Settings

logger = logging.getLogger(__name__)

_DRAIN_SECONDS = 10


class Addresses(NamedTuple):
    grpc: str
    http: str


class _HttpServer(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # They stop both transports, so `serve` handles them.


async def serve(
    settings: Settings,
    host: str,
    grpc_port: int,
    http_port: int,
    on_ready: Callable[[Handlers, Addresses], None],
) -> None:
    """Run until SIGINT or SIGTERM. Both ports answer, as not ready, while the model loads."""
    metrics = Metrics()
    dispatcher = Dispatcher(metrics)
    grpc = GrpcTransport(dispatcher)
    listener = _listen(host, http_port, "--http-port")
    # gRPC would not say why it cannot have a port.
    _listen(host, grpc_port, "--grpc-port").close()
    name = f"[{host}]" if ":" in host else host
    grpc_port = grpc.server.add_insecure_port(f"{name}:{grpc_port}")
    addresses = Addresses(f"{name}:{grpc_port}", f"http://{name}:{listener.getsockname()[1]}")
    if not is_loopback(host):
        logger.warning("Anyone who can reach %s can read and change every bank", host)

    application = http_app(dispatcher, metrics, host)
    http = _HttpServer(
        uvicorn.Config(
            application,
            log_config=None,
            access_log=False,
            lifespan="off",
            timeout_graceful_shutdown=_DRAIN_SECONDS,
        )
    )
    await grpc.report_health(serving=False)
    await grpc.server.start()
    serving_http = asyncio.create_task(http.serve([listener]))

    loop, stopping = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, stopping.set)
    drained = threading.Event()

    def run_app() -> None:
        with open_app(settings, metrics) as app:
            app.matcher.read([Question("Warm up")], Lane.LIVE)
            handlers = Handlers(app)
            # Collections would otherwise walk the whole index, in the middle of some check.
            gc.freeze()
            dispatcher.handlers = handlers
            asyncio.run_coroutine_threadsafe(grpc.report_health(serving=True), loop).result()
            on_ready(handlers, addresses)
            app.follower.poll(until=drained)

    running = asyncio.wrap_future(_in_background(run_app))
    running.add_done_callback(lambda _: stopping.set())
    await stopping.wait()

    was_ready, dispatcher.handlers = dispatcher.handlers is not None, None
    await grpc.report_health(serving=False)
    http.should_exit = True
    await asyncio.gather(grpc.server.stop(_DRAIN_SECONDS), serving_http)
    drained.set()
    if was_ready or running.done():
        await running
    dispatcher.close()


def _listen(host: str, port: int, flag: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise FailedPrecondition(
            f"cannot listen on {host}, port {port}: {cause} (see --host and {flag})"
        ) from None


def _in_background(work: Callable[[], None]) -> Future[None]:
    """On a daemon thread, so that a signal need not wait for a download to end."""
    done: Future[None] = Future()

    def run() -> None:
        try:
            work()
        except Exception as error:
            done.set_exception(error)
        else:
            done.set_result(None)

    threading.Thread(target=run, name="app", daemon=True).start()
    return done
