"""A kilnd for a client that names none."""

import os
import shutil
import subprocess
import tempfile

from kiln._errors import ServiceError
from kiln._servers import parse_address

# Runs "$@" until standard input closes, and then removes the folder $0. Exit handlers would not
# do: they do not run in a killed process, or in a pool's.
_SUPERVISOR = """
"$@" </dev/null &
exec 2>/dev/null
read -r _
kill $!
wait
PATH=/usr/bin:/bin rm -rf -- "$0"
"""


class PrivateServer:
    """Listens, on a socket that only this user can reach, once constructed."""

    def __init__(self) -> None:
        kilnd = _find_kilnd()
        # A socket's path has at most 107 bytes.
        is_short = len(os.fsencode(tempfile.gettempdir())) < 80
        folder = tempfile.mkdtemp(prefix="kiln-", dir=None if is_short else "/tmp")
        self.server = parse_address(f"unix:{folder}/socket")
        command = [kilnd, "--listen", self.server.address, "--log", ""]
        read_end, self._lifeline = os.pipe()
        self._supervisor = subprocess.Popen(
            ["/bin/sh", "-c", _SUPERVISOR, folder, *command],
            stdin=read_end,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            # Out of reach of the terminal's Ctrl-C.
            start_new_session=True,
        )
        os.close(read_end)
        try:
            self._await_ready(kilnd)
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        self.disown()
        self._supervisor.wait()

    def disown(self) -> None:
        """For a forked child, which would else keep the server alive."""
        os.close(self._lifeline)

    def _await_ready(self, kilnd: str) -> None:
        assert self._supervisor.stderr is not None
        said = b""
        with self._supervisor.stderr as lines:
            for line in lines:
                if line.startswith(b"kilnd: listening on "):
                    return
                said += line
        message = said.decode(errors="replace").strip()
        raise ServiceError("UNAVAILABLE", f"{kilnd} did not start: {message}")


def _find_kilnd() -> str:
    home = os.environ.get("KILN_HOME")
    if found := shutil.which("kilnd", path=os.path.join(home, "bin") if home else None):
        return found
    raise ServiceError(
        "UNAVAILABLE",
        f"no server is named, and there is no kilnd {f'in {home}/bin' if home else 'on the PATH'}: "
        "install Kiln, set KILN_HOME to its folder, or set KILN_SERVER",
    )
