"""Copies an installation, with a worker and a clang that BOLT has laid out by a training run."""

import argparse
import contextlib
import itertools
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from tests.gpu.compiler import Compiler
from tests.support import process, tools
from tests.support.install import REPOSITORY, Install
from tests.support.server import Server
from tests.tuning import training

WORKER = Path("lib/kiln/kiln-worker")
# The installed files that are tuned, and their builds for BOLT.
_WITH_RELOCATIONS = {
    WORKER: REPOSITORY / "services/worker/kiln-worker-for-tuning",
    Path("lib/kiln/inputs/libkiln_source.so"): REPOSITORY
    / "inputs/source/clang/libkiln_source_for_tuning.so",
}

# A confined worker cannot write its profile. With these, a process that has forked off before
# writes it when the worker has ended.
_INSTRUMENT = ["-instrument", "-instrumentation-sleep-time=1000000", "-instrumentation-wait-forks"]
_INSTRUMENT += ["-instrumentation-no-counters-clear"]
_OPTIMIZE = ["-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions"]
_OPTIMIZE += ["-split-all-cold", "-split-eh", "-lite=1", "-remove-symtab"]


def _say(text: str) -> None:
    print(f"tune: {text}", file=sys.stderr, flush=True)


def _run(program: str, *arguments: str | Path) -> str:
    done = subprocess.run(
        [tools.llvm(program), *arguments], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(f"tune: {program} failed:\n{done.stderr}")
    return done.stdout


def _rewritten(plain: Install, destination: Path, flags: Callable[[str], list[str]]) -> Install:
    """`flags` gives BOLT's for the name of a file."""
    install = plain.copy(destination)
    for file, build in _WITH_RELOCATIONS.items():
        (destination / file).unlink()
        _run("llvm-bolt", build, "-o", destination / file, "-bolt-info=0", *flags(file.name))
    return install


def _is_running(program: Path) -> bool:
    for link in Path("/proc").glob("[0-9]*/exe"):
        with contextlib.suppress(OSError):
            if link.samefile(program):
                return True
    return False


def _profile(plain: Install, scratch: Path) -> None:
    """Leaves NAME.profile for each tuned file."""
    _say("instrumenting the worker and clang")
    counting = _rewritten(
        plain,
        scratch / "counting",
        lambda name: [*_INSTRUMENT, f"-instrumentation-file={scratch / name}.counts"],
    )
    runs = itertools.count()

    # After each process, since all write the same files.
    def collect() -> None:
        # BOLT would take half of a profile in silence.
        process.wait_for("the profile", lambda: not _is_running(counting.root / WORKER))
        if not (written := list(scratch.glob("*.counts"))):
            sys.exit("tune: the training has left no profile")
        for counts in written:
            counts.rename(f"{counts}.{next(runs)}")

    for chip in training.CHIPS:
        _say(f"training for {chip.arch}")
        with Compiler(chip, plain, serving=counting) as compiler:
            training.run(compiler, chip, scratch / chip.arch)
        collect()
    _say("training on source code")
    with Server(install=plain) as server:
        for command in training.source_commands(scratch / "source"):
            counting.kiln(*command, "--server", server.address).check()
            collect()
    for file in _WITH_RELOCATIONS:
        counts = sorted(scratch.glob(f"{file.name}.counts.*"))
        _run("merge-fdata", *counts, "-o", scratch / f"{file.name}.profile")


def _outputs(install: Install, scratch: Path) -> dict[str, str | bytes]:
    outputs: dict[str, str | bytes] = {}
    for chip in training.CHIPS:
        with Compiler(chip, install) as compiler:
            digests = training.run(compiler, chip, scratch / chip.arch)
        outputs |= {f"{name} on {chip.arch}": digest for name, digest in digests.items()}
    shutil.rmtree(scratch / "source")
    for number, command in enumerate(training.source_commands(scratch / "source")):
        outputs[f"source command {number}"] = install.kiln(*command).check().output
    return outputs


def _build_id(file: Path) -> bytes:
    notes = _run("llvm-readelf", "--notes", file)
    return bytes.fromhex(re.findall(r"Build ID: (\w+)", notes)[0])


def _share_fingerprint(plain: Install, tuned: Install) -> None:
    """Gives it the plain files' build ids, so that each hits on the other's results."""
    for file in _WITH_RELOCATIONS:
        own = tuned.root / file
        own.write_bytes(own.read_bytes().replace(_build_id(own), _build_id(plain.root / file)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plain", type=Path, help="//:install, as it is built now")
    parser.add_argument("destination", type=Path, help="a folder that does not exist yet")
    options = parser.parse_args()
    plain = Install(options.plain)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        _profile(plain, scratch)
        _say("laying out the code")
        tuned = _rewritten(
            plain, scratch / "tuned", lambda name: [f"-data={scratch / name}.profile", *_OPTIMIZE]
        )
        _share_fingerprint(plain, tuned)
        _say("comparing its binaries with the plain build's")
        got, wanted = _outputs(tuned, scratch), _outputs(plain, scratch)
        if different := ", ".join(name for name in wanted if got[name] != wanted[name]):
            sys.exit(f"tune: the tuned build gives other bytes for {different}")
        shutil.move(tuned.root, options.destination)


if __name__ == "__main__":
    main()
