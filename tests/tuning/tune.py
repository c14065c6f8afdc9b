"""Copies an installation, with a worker whose code BOLT has laid out by a training run."""

import argparse
import contextlib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.gpu.compiler import Compiler
from tests.support import process, tools
from tests.support.install import REPOSITORY, Install
from tests.tuning import training

WORKER = "lib/kiln/kiln-worker"
_WITH_RELOCATIONS = REPOSITORY / "services/worker/kiln-worker-for-tuning"

# A confined worker cannot write its profile. With these, a process that has forked off before
# writes it when the worker has ended.
_INSTRUMENT = ["-instrument", "-instrumentation-sleep-time=1000000", "-instrumentation-wait-forks"]
_INSTRUMENT += ["-instrumentation-no-counters-clear"]
_OPTIMIZE = ["-reorder-blocks=ext-tsp", "-reorder-functions=cdsort", "-split-functions"]
_OPTIMIZE += ["-split-all-cold", "-split-eh", "-lite=1"]


def _say(text: str) -> None:
    print(f"tune: {text}", file=sys.stderr, flush=True)


def _run(program: str, *arguments: str | Path) -> str:
    done = subprocess.run(
        [tools.llvm(program), *arguments], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(f"tune: {program} failed:\n{done.stderr}")
    return done.stdout


def _rewritten(plain: Install, destination: Path, *flags: str | Path) -> Install:
    install = plain.copy(destination)
    (destination / WORKER).unlink()
    _run("llvm-bolt", _WITH_RELOCATIONS, "-o", destination / WORKER, "-bolt-info=0", *flags)
    return install


def _is_running(program: Path) -> bool:
    for link in Path("/proc").glob("[0-9]*/exe"):
        with contextlib.suppress(OSError):
            if link.samefile(program):
                return True
    return False


def _profile(plain: Install, scratch: Path) -> Path:
    _say("instrumenting the worker")
    counts = scratch / "counts"
    counting = _rewritten(
        plain, scratch / "counting", *_INSTRUMENT, f"-instrumentation-file={counts}"
    )
    profiles = []
    # One worker at a time, since all would write the same file.
    for chip in training.CHIPS:
        _say(f"training it for {chip.arch}")
        with Compiler(chip, plain, serving=counting) as compiler:
            training.run(compiler, chip, scratch / chip.arch)
        # BOLT would take half of a profile in silence.
        process.wait_for("the profile", lambda: not _is_running(counting.root / WORKER))
        profiles.append(counts.rename(scratch / f"{chip.arch}.profile"))
    _run("merge-fdata", *profiles, "-o", scratch / "profile")
    return scratch / "profile"


def _compare(plain: Install, tuned: Install, scratch: Path) -> None:
    for chip in training.CHIPS:
        with Compiler(chip, tuned) as ours, Compiler(chip, plain) as theirs:
            got, wanted = (training.run(each, chip, scratch / chip.arch) for each in (ours, theirs))
        if different := ", ".join(name for name in wanted if got[name] != wanted[name]):
            sys.exit(f"tune: the tuned worker gives other bytes on {chip.arch} for {different}")


def _build_id(worker: Path) -> bytes:
    notes = _run("llvm-readelf", "--notes", worker)
    return bytes.fromhex(re.findall(r"Build ID: (\w+)", notes)[0])


def _share_fingerprint(plain: Install, tuned: Install) -> None:
    """Gives it the plain worker's build id, so that each hits on the other's results."""
    worker = tuned.root / WORKER
    wanted = _build_id(plain.root / WORKER)
    worker.write_bytes(worker.read_bytes().replace(_build_id(worker), wanted))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plain", type=Path, help="//:install, as it is built now")
    parser.add_argument("destination", type=Path, help="a folder that does not exist yet")
    options = parser.parse_args()
    plain = Install(options.plain)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        profile = _profile(plain, scratch)
        _say("laying out its code")
        tuned = _rewritten(plain, scratch / "tuned", f"-data={profile}", *_OPTIMIZE)
        _share_fingerprint(plain, tuned)
        _say("comparing its binaries with the plain worker's")
        _compare(plain, tuned, scratch)
        shutil.move(tuned.root, options.destination)


if __name__ == "__main__":
    main()
