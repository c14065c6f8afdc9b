"""Keeps the Python client's messages current. They are committed, so pip needs no protoc."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from lint.workspace import ROOT, tool

FILES = "services/python/kiln/v1/*_pb2*"


def _generate(folder: Path) -> None:
    protos = ROOT / "protos"
    protoc = [tool("KILN_SYSTEM_ROOT", "protoc"), f"--proto_path={protos}"]
    sources = sorted(str(path) for path in protos.glob("kiln/v1/*.proto"))
    subprocess.run([*protoc, f"--python_out={folder}", f"--pyi_out={folder}", *sources], check=True)
    plugin = f"--plugin=protoc-gen-grpc={tool('KILN_SYSTEM_ROOT', 'grpc_python_plugin')}"
    service = str(protos / "kiln/v1/compiler.proto")
    subprocess.run([*protoc, plugin, f"--grpc_out={folder}", service], check=True)


def verify(_files: Sequence[str]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        _generate(Path(scratch))
        wanted = {path.name: path.read_bytes() for path in Path(scratch).glob("kiln/v1/*")}
    if wanted == {path.name: path.read_bytes() for path in ROOT.glob(FILES)}:
        return True
    print(f"{FILES} are not what protoc makes of protos/: run ./dev format")
    return False


def fix(_files: Sequence[str]) -> bool:
    for path in ROOT.glob(FILES):
        path.unlink()
    _generate(ROOT / "services/python")
    return True
