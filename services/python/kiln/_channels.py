"""The transport that is gRPC. No other module imports it."""

import secrets
import threading
from concurrent.futures import Future

import grpc

from kiln._servers import Server
from kiln._transport import Attempt, Reply, settle

_OPTIONS = [
    ("grpc.max_receive_message_length", -1),
    ("grpc.max_send_message_length", -1),
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.http2.max_pings_without_data", 0),
]


class Channels:
    """Keeps a channel to each server that answers."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._channels: dict[Server, grpc.Channel] = {}
        # For this process's fair share of the workers, also behind a proxy.
        self._name = secrets.token_hex(8)

    def start(self, attempt: Attempt) -> Future[Reply]:
        server = attempt.server
        with self._lock:
            if server not in self._channels:
                self._channels[server] = _open(server)
            channel = self._channels[server]
        metadata = [("kiln-client", self._name)]
        if server.token:
            metadata.append(("authorization", f"Bearer {server.token}"))
        call = channel.unary_unary(f"/kiln.v1.Compiler/{attempt.method}").future(
            attempt.payload, timeout=attempt.timeout_seconds, metadata=metadata
        )
        future: Future[Reply] = Future()

        def conclude(call: grpc.Future) -> None:
            reply = _reply_of(call, server)
            if not reply.reached:
                # It would fail every call until its own backoff ends.
                with self._lock:
                    if self._channels.get(server) is channel:
                        del self._channels[server]
            settle(future, reply)

        future.add_done_callback(lambda done: done.cancelled() and call.cancel())
        call.add_done_callback(conclude)
        return future


def _open(server: Server) -> grpc.Channel:
    # A compile can be silent for minutes, and so can a server that has vanished, so a client pings.
    to_connect_ms, between_pings_ms, for_ping_ms = (
        (3_000, 2_000, 4_000) if server.is_dispensable else (5_000, 30_000, 20_000)
    )
    options = [
        *_OPTIONS,
        # Despite its name, this is how long one attempt to connect may take.
        ("grpc.min_reconnect_backoff_ms", to_connect_ms),
        ("grpc.max_reconnect_backoff_ms", to_connect_ms),
        ("grpc.keepalive_time_ms", between_pings_ms),
        ("grpc.keepalive_timeout_ms", for_ping_ms),
        # What later releases of gRPC go by.
        ("grpc.http2.ping_timeout_ms", for_ping_ms),
        ("grpc.enable_http_proxy", int(not server.is_local)),
        ("grpc.default_authority", "localhost" if server.target[:5] == "unix:" else server.address),
    ]
    if server.target.startswith("dns:"):
        # A name may stand for many replicas.
        options.append(("grpc.lb_policy_name", "round_robin"))
    if server.tls is None:
        return grpc.insecure_channel(server.target, options)
    tls = grpc.ssl_channel_credentials(server.tls.roots, server.tls.key, server.tls.certificate)
    return grpc.secure_channel(server.target, tls, options)


def _reply_of(call: grpc.Future, server: Server) -> Reply:
    code, message = call.code().name, call.details() or ""
    if code == "OK":
        return Reply(code, payload=call.result())
    if code == "UNAVAILABLE" and any(words in message for words in ("to connect", "resol")):
        # Only the end of gRPC's account, such as "Connection refused", says much.
        cause = message.rpartition(": ")[2]
        advice = "is kilnd running there"
        if "refused" not in cause and "No such" not in cause:
            advice += ", and do both ends agree on TLS and certificates"
        is_silent = any(words in message.lower() for words in ("timed out", "timeout"))
        message = f"cannot connect to {server.address}: {cause}; {advice}?"
        return Reply(code, message, reached=False, is_silent=is_silent)
    is_reset = code in ("INTERNAL", "UNKNOWN") and any(
        words in message for words in ("RST_STREAM", "Stream removed")
    )
    if is_reset or code in ("UNAVAILABLE", "CANCELLED"):
        is_silent = any(words in message for words in ("keepalive", "ping timeout"))
        message = f"the server at {server.address} is unavailable: {message}"
        return Reply("UNAVAILABLE", message, is_silent=is_silent)
    hint = dict(call.trailing_metadata() or ()).get("grpc-retry-pushback-ms", "")
    if code == "RESOURCE_EXHAUSTED" and hint.isdecimal():
        return Reply(code, message, retry_after_seconds=int(hint) / 1000)
    if "larger than max" in message:
        message = f"the request is too large for the server's --max-request-size: {message}"
    return Reply(code, message)
