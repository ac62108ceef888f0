"""gRPC, with health and reflection."""

from functools import partial
from typing import Any

import grpc
from google.protobuf.message import DecodeError, Message
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from grpc_status import rpc_status

from askonce import limits
from askonce.api.dispatch import Dispatcher, status_of
from askonce.errors import AskOnceError, InvalidArgument
from askonce.methods import SERVICE, Method, methods


class GrpcTransport:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self.server = grpc.aio.server(
            options=[
                # Or a second server would silently share the port.
                ("grpc.so_reuseport", 0),
                ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
            ]
        )
        handlers: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
            method.name: grpc.unary_unary_rpc_method_handler(partial(self._handle, name))
            for name, method in methods().items()
        }
        self.server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(SERVICE, handlers)]
        )
        self._health = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self.server)
        names = (SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME)
        reflection.enable_server_reflection(names, self.server)

    async def report_health(self, *, serving: bool) -> None:
        statuses = health_pb2.HealthCheckResponse
        for service in (health.OVERALL_HEALTH, SERVICE):
            await self._health.set(service, statuses.SERVING if serving else statuses.NOT_SERVING)

    async def _handle(self, name: str, data: bytes, context: Any) -> bytes:
        try:
            response = await self._dispatcher.call(
                "grpc", name, partial(_parse, methods()[name], data)
            )
        except AskOnceError as error:
            await context.abort_with_status(rpc_status.to_status(status_of(error)))
        return response.SerializeToString()


def _parse(method: Method, data: bytes) -> Message:
    try:
        return method.request.FromString(data)
    except DecodeError:
        raise InvalidArgument(f"the request is not a valid {method.request.__name__}") from None
