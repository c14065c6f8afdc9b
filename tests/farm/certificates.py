"""A certificate authority of a test's own, made with the openssl program."""

import dataclasses
from pathlib import Path

from tests.support import process, tools


@dataclasses.dataclass(frozen=True)
class Identity:
    certificate: Path
    key: Path

    @property
    def flags(self) -> list[process.Argument]:
        """For `kiln` and for `kilnd`."""
        return ["--tls-cert", self.certificate, "--tls-key", self.key]


def _make(folder: Path, name: str, *flags: process.Argument) -> Identity:
    made = Identity(folder / f"{name}.crt", folder / f"{name}.key")
    command: list[process.Argument] = [tools.openssl(), "req", "-x509", "-noenc", "-days", "2"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-subj", f"/CN={name}"]
    process.run([*command, "-out", made.certificate, "-keyout", made.key, *flags]).check()
    return made


class Authority:
    def __init__(self, folder: Path, name: str = "authority") -> None:
        self._folder = folder
        self._own = _make(folder, name)
        self.certificate = self._own.certificate

    def issue(self, name: str, hosts: str = "DNS:localhost,IP:127.0.0.1") -> Identity:
        """For a server on `hosts`, or for a client."""
        flags: list[process.Argument] = ["-CA", self.certificate, "-CAkey", self._own.key]
        flags += ["-addext", f"subjectAltName={hosts}", "-addext", "basicConstraints=CA:FALSE"]
        return _make(self._folder, name, *flags)

    def issue_expired(self, name: str) -> Identity:
        made = self.issue(name)
        command: list[process.Argument] = [tools.openssl(), "x509", "-in", made.certificate]
        command += ["-not_before", "20200101000000Z", "-not_after", "20200102000000Z"]
        made.certificate.write_bytes(process.run([*command, "-key", made.key]).check().output)
        return made
