"""An nginx of one's own, which runs deploy/nginx.conf on the loopback interface."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tests.support import daemon, tools
from tests.support.install import REPOSITORY


class Nginx:
    """Listens once constructed, in front of three replicas. Use it in a `with` statement."""

    def __init__(
        self, replicas: Sequence[str], certificate: Path, key: Path, authority: Path
    ) -> None:
        """`authority` has signed the replicas' certificates, for "localhost"."""
        self._folder = tempfile.TemporaryDirectory()
        folder = Path(self._folder.name)
        self._ports = plain, tls = daemon.Port(), daemon.Port()
        self.address, self.tls_address = plain.address, tls.address

        first, second, third = replicas
        text = (REPOSITORY / "deploy/nginx.conf").read_text()
        for shipped, own in {
            "listen 127.0.0.1:7447": f"listen {plain.address}",
            "listen 7443": f"listen {tls.address}",
            "192.0.2.1:7447": first,
            "192.0.2.2:7447": second,
            "192.0.2.3:7447": third,
            "/run/nginx.pid": folder / "nginx.pid",
            "/var/log/nginx/error.log": folder / "error.log",
            "/etc/kiln/nginx.crt": certificate,
            "/etc/kiln/nginx.key": key,
            "/etc/kiln/ca.crt": authority,
            "kilnd.example.com": "localhost",
        }.items():
            assert text.count(shipped) == 1, shipped
            text = text.replace(shipped, str(own))
        (folder / "nginx.conf").write_text(text)
        (folder / "var/tmp/nginx").mkdir(parents=True)

        # One process, so that killing it leaves nothing behind.
        settings = "daemon off; master_process off;" + (" user root;" if os.geteuid() == 0 else "")
        flags = ["-p", str(folder), "-c", "nginx.conf", "-e", "stderr", "-g", settings]
        self._process = daemon.start([tools.nginx(), *flags], tls, folder / "output.log")

    def __enter__(self) -> "Nginx":
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.wait()
        for port in self._ports:
            port.close()
        self._folder.cleanup()
