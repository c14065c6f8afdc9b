"""The files that both packages hold: an installation that may be passed on, with its notices."""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

# Not resolved: under Bazel that would leave the runfiles.
SOURCE = Path(os.path.abspath(__file__)).parents[2]

DOCUMENTS = Path("share/doc/kiln")

# Attachment A of NVIDIA's licence lists libdevice and nvPTXCompiler as distributable, not this.
_WITHHELD = "libnvfatbin.so*"

# The Debian packages whose code is linked into Kiln's programs, or copied beside them.
_EMBEDDED = [
    "libabsl-dev",
    "libc-ares-dev",
    "libclang-22-dev",
    "libclc-22",
    "libcli11-dev",
    "libgrpc-dev",
    "liblld-22-dev",
    "liblz4-dev",
    "libmlir-22-dev",
    "libprotobuf-dev",
    "libre2-dev",
    "libssl-dev",
    "libstdc++-12-dev",
    "llvm-22-dev",
    "zlib1g-dev",
]


def stage(install: Path, prefix: Path) -> None:
    shutil.copytree(install, prefix, ignore=shutil.ignore_patterns(_WITHHELD))
    rocm = Path(os.environ["KILN_ROCM_BITCODE"]).parents[2]
    [wheel] = Path(os.environ["KILN_CUDA_WHEELS"]).glob("nvidia_nvptxcompiler-*.dist-info")
    documents = {
        "copyright": SOURCE / "build/package/copyright",
        "deploy/kilnd.service": SOURCE / "deploy/kilnd.service",
        "deploy/nginx.conf": SOURCE / "deploy/nginx.conf",
        "licenses/hiredis": Path(os.environ["KILN_HIREDIS_SOURCE"], "COPYING"),
        "licenses/Kiln": SOURCE / "LICENSE",
        "licenses/NVIDIA-CUDA": Path(os.environ["KILN_CUDA_ROOT"], "LICENSE"),
        "licenses/NVIDIA-nvPTXCompiler": wheel / "licenses/License.txt",
        "licenses/ROCm-Device-Libs": rocm / "share/doc/ROCm-Device-Libs/LICENSE.TXT",
    }
    for pattern in ["*.md", "docs/*.md", "docs/*.svg", "examples/*.*", "examples/*/*"]:
        files = filter(Path.is_file, SOURCE.glob(pattern))
        documents |= {str(path.relative_to(SOURCE)): path for path in files}
    for name, source in documents.items():
        (prefix / DOCUMENTS / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, prefix / DOCUMENTS / name)
    add_notices(prefix, _EMBEDDED)
    # Bazel's outputs are all executable, and none is writable.
    for path in [prefix, *prefix.rglob("*")]:
        is_program = path.parent.name == "bin" or path.name in ("kiln-confine", "kiln-worker")
        path.chmod(0o755 if path.is_dir() or is_program else 0o644)


def add_notices(prefix: Path, debian_packages: Iterable[str]) -> None:
    folder = prefix / DOCUMENTS / "licenses"
    for package in debian_packages:
        notice = Path("/usr/share/doc", package, "copyright").read_bytes()
        (folder / package.removesuffix("-dev")).write_bytes(notice)
        for name in re.findall(rb"/usr/share/common-licenses/([\w.-]*\w)", notice):
            if (text := Path("/usr/share/common-licenses", name.decode())).exists():
                (folder / "common").mkdir(exist_ok=True)
                shutil.copyfile(text, folder / "common" / text.name)


def elf_files(prefix: Path) -> list[Path]:
    def is_elf(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(4) == b"\x7fELF"

    return sorted(path for path in prefix.rglob("*") if path.is_file() and is_elf(path))
