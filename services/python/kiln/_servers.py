"""Which servers a client calls, and with what credentials."""

import dataclasses
import ipaddress
import os
import re
from pathlib import Path

_DEFAULT_PORT = 7447
_ADDRESS = re.compile(r"(?:\[(?P<ipv6>[^]/]+)\]|(?P<host>[^][:/]+))(?::(?P<port>[0-9]+))?")

File = str | os.PathLike[str]


@dataclasses.dataclass(frozen=True)
class Tls:
    """The content of PEM files."""

    roots: bytes | None
    certificate: bytes | None
    key: bytes | None = dataclasses.field(repr=False)


@dataclasses.dataclass(frozen=True)
class Server:
    """All that it takes to call one server."""

    # As the user would write it, and in gRPC's notation.
    address: str
    target: str
    is_local: bool
    tls: Tls | None = None
    token: str = dataclasses.field(default="", repr=False)
    # Whether the client has another way, and so gives it up soon when it goes silent.
    is_dispensable: bool = False


@dataclasses.dataclass(frozen=True)
class Settings:
    """The arguments of a client. For each None, the environment decides."""

    server: str | None
    tls: bool | None
    tls_ca: File | None
    tls_cert: File | None
    tls_key: File | None
    token: str | None = dataclasses.field(repr=False)
    token_file: File | None

    def servers(self) -> list[Server]:
        """Empty if none is named."""
        addresses = str(_setting(self.server, "KILN_SERVER"))
        if not addresses:
            return []
        tls, token = self._tls(), self._token()
        servers = [parse_address(text.strip()) for text in addresses.split(",")]
        for server in servers:
            if token and not tls and not server.is_local:
                raise ValueError(
                    f"the token would travel to {server.address} unencrypted: use TLS (tls=True)"
                )
        return [dataclasses.replace(server, tls=tls, token=token) for server in servers]

    def _tls(self) -> Tls | None:
        tls = Tls(
            _read_pem(_setting(self.tls_ca, "KILN_TLS_CA"), "CERTIFICATE"),
            _read_pem(_setting(self.tls_cert, "KILN_TLS_CERT"), "CERTIFICATE"),
            _read_pem(_setting(self.tls_key, "KILN_TLS_KEY"), "PRIVATE KEY"),
        )
        if bool(tls.certificate) != bool(tls.key):
            raise ValueError("tls_cert and tls_key need each other")
        is_asked_for = switch("KILN_TLS", self.tls)
        return tls if is_asked_for or tls.roots or tls.certificate else None

    def _token(self) -> str:
        if self.token is not None:
            origin, token = "token", self.token
        elif path := _setting(self.token_file, "KILN_TOKEN_FILE"):
            origin, token = str(path), Path(path).read_text("utf-8-sig", "replace").strip()
        else:
            return ""
        if not re.fullmatch("[!-~]+", token):
            raise ValueError(f"{origin} has to hold one token of printable ASCII, and nothing else")
        return token


def parse_address(text: str) -> Server:
    if text.startswith("unix:") and text != "unix:":
        return Server(text, text, is_local=True)
    found = _ADDRESS.fullmatch(text)
    if not found or (port := int(found["port"] or _DEFAULT_PORT)) > 65535:
        raise ValueError(f"{text!r} is not an address: use HOST:PORT, [IPV6]:PORT or unix:PATH")
    host = found["ipv6"] or found["host"]
    address = f"[{host}]:{port}" if found["ipv6"] else f"{host}:{port}"
    if host == "localhost":
        return Server(address, f"ipv6:[::ffff:127.0.0.1]:{port},[::1]:{port}", is_local=True)
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return Server(address, f"dns:///{address}", is_local=False)
    return Server(address, f"ipv{number.version}:{address}", number.is_loopback)


def switch(variable: str, given: bool | None = None) -> bool:
    """Reads the variable as the command `kiln` does, if nothing is given."""
    if given is not None:
        return given
    text = os.environ.get(variable, "")
    if text.lower() in ("1", "true", "t", "yes", "y"):
        return True
    if text.lower() in ("", "0", "false", "f", "no", "n"):
        return False
    raise ValueError(f"{variable} has to be 1 or 0, not {text!r}")


def _setting(given: File | None, variable: str) -> File:
    return os.environ.get(variable, "") if given is None else given


def _read_pem(path: File, what: str) -> bytes | None:
    if not path:
        return None
    pem = Path(path).read_bytes()
    if f"{what}-----".encode() not in pem or b"ENCRYPTED" in pem:
        raise ValueError(f"{path} holds no {what.lower()} in PEM without a password")
    return pem
