"""Uploads that stop half way, as over a network that has failed."""

import contextlib
import socket
import threading

import grpc
from kiln.v1 import compiler_pb2, compiler_pb2_grpc


class StalledUpload:
    """Sends `asked` through a proxy that passes only its first `passed_bytes` on."""

    def __init__(self, address: str, asked: compiler_pb2.CompileRequest, passed_bytes: int) -> None:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            options = [("grpc.enable_http_proxy", 0), ("grpc.enable_retries", 0)]
            self._channel = grpc.insecure_channel(f"127.0.0.1:{listener.getsockname()[1]}", options)
            self.call = compiler_pb2_grpc.CompilerStub(self._channel).Compile.future(asked)
            client, _ = listener.accept()
        host, _, port = address.rpartition(":")
        server = socket.create_connection((host, int(port)))
        self._sockets = client, server
        self._upload = threading.Thread(target=_pass_on, args=[client, server, passed_bytes])
        self._upload.start()
        threading.Thread(target=_pass_on, args=[server, client, 1 << 62]).start()

    def has_stopped(self) -> bool:
        return self.call.done() or not self._upload.is_alive()

    def close(self) -> None:
        self._channel.close()
        for each in self._sockets:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()


def _pass_on(source: socket.socket, destination: socket.socket, count: int) -> None:
    with contextlib.suppress(OSError):
        while count > 0 and (data := source.recv(min(count, 1 << 20))):
            destination.sendall(data)
            count -= len(data)
