"""What all clients of a process share: the transport, and the private server."""

import atexit
import ctypes
import os
import sys
import threading

from kiln._private_server import PrivateServer
from kiln._relay import Relay
from kiln._servers import Server
from kiln._transport import Transport

# A fork waits for it, or the child would keep the pipes of a process that is being started.
_lock = threading.RLock()
_transport: Transport | None = None
_own_server: PrivateServer | None = None
# Its address, or that of an ancestor's.
_private: Server | None = None


def transport() -> Transport:
    global _transport
    with _lock:
        if _transport is None or (isinstance(_transport, Relay) and _transport.is_lost):
            _transport = _new_transport()
        return _transport


def _new_transport() -> Transport:
    is_embedded = "python" not in os.path.basename(sys.executable or "")
    if is_embedded or getattr(sys, "frozen", False):
        # There is no interpreter to start.
        from kiln._channels import Channels

        return Channels()
    return Relay()


def private_server(lost: Server | None = None) -> Server:
    """Starts one if there is none, or if it is the one that was `lost`."""
    global _own_server, _private
    with _lock:
        if _private is None or _private == lost:
            _stop_own_server()
            _private = None
            _own_server = PrivateServer()
            _private = _own_server.server
        return _private


@atexit.register
def _stop_own_server() -> None:
    global _own_server
    server, _own_server = _own_server, None
    if server is not None:
        server.stop()


def _start_afresh() -> None:
    global _lock, _transport, _own_server
    _lock = threading.RLock()
    for inherited in [_transport, _own_server]:
        if isinstance(inherited, Relay | PrivateServer):
            inherited.disown()
        # Its destructor would act on what is the parent's, so it never runs.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited))
    _transport = _own_server = None


os.register_at_fork(
    before=lambda: _lock.acquire(),
    after_in_parent=lambda: _lock.release(),
    after_in_child=_start_afresh,
)
