"""The releases of Triton that ./dev installs."""

import dataclasses
from pathlib import Path

from tests.support import tools
from tests.support.install import REPOSITORY


@dataclasses.dataclass(frozen=True)
class Release:
    python: Path
    # They have it find Kiln's client, the tests' kernels and its own ptxas.
    variables: dict[str, str]


def find(name: str, home: Path) -> Release:
    """Triton keeps its cache under `home`."""
    path = f"{REPOSITORY}/services/python:{REPOSITORY}"
    variables = {"HOME": str(home), "PYTHONPATH": path, "TRITON_DEFAULT_FP_FUSION": "1"}
    if name == "3.6":
        python = tools.triton_python()
        variables |= {"CONDA_PREFIX": str(python.parents[1]), "PATH": str(python.parent)}
        return Release(python, variables)
    variables["PYTHONPATH"] += f":{tools.triton_wheels()}"
    return Release(tools.system("python3"), variables)
