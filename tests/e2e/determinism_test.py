"""Output depends on the module, the options and the architecture, and on nothing else."""

import dataclasses
import hashlib
import itertools
from pathlib import Path

from tests.e2e import modules
from tests.e2e.harness import KilnTest, Source, request, warm_server
from tests.e2e.modules import AMD, NVIDIA, Vendor
from tests.support import junit, process, tools
from tests.support.install import REPOSITORY
from tests.support.server import Server


@dataclasses.dataclass(frozen=True)
class Job:
    source: Source
    arch: str
    flags: tuple[str, ...] = ()


def sensitive(vendor: Vendor) -> str:
    """A kernel whose code changes with each floating-point option and the size of pointers."""
    exp = vendor.library_format.format("exp")
    return vendor.arithmetic(
        f"""%quotient = fdiv float %x, %y
  %root = call float @llvm.sqrt.f32(float %quotient)
  %power = call float @{exp}(float %root)
  %product = fmul float %power, %y
  %sum = fadd float %product, %z
  %slot = getelementptr float, ptr addrspace(3) @tile, i32 %thread
  store volatile float %sum, ptr addrspace(3) %slot
  %r = load volatile float, ptr addrspace(3) @tile""",
        rest=f"""declare float @{exp}(float)
@tile = internal addrspace(3) global [64 x float] undef""",
    )


APPROXIMATE = ("--div-precision", "approximate", "--sqrt-precision", "approximate")
JOBS = {
    "nvidia": Job(sensitive(NVIDIA), "sm_90"),
    "amd": Job(sensitive(AMD), "gfx942"),
    "short pointers": Job(modules.with_layout(sensitive(NVIDIA), modules.SHORT_POINTERS), "sm_90"),
    "nvidia approximate": Job(sensitive(NVIDIA), "sm_90", APPROXIMATE),
    "nvidia relaxed": Job(sensitive(NVIDIA), "sm_90", ("--div-precision", "relaxed", "--fma")),
    "nvidia fast": Job(sensitive(NVIDIA), "sm_90", ("--fast-math",)),
    "nvidia O0": Job(sensitive(NVIDIA), "sm_90", ("-O0", "--ptx-version", "8.0")),
    "nvidia debug": Job(NVIDIA.with_debug_info(), "sm_90", ("-g",)),
    "nvidia lines": Job(NVIDIA.with_debug_info(), "sm_120", ("--line-info",)),
    "nvidia old": Job(NVIDIA.with_debug_info(), "sm_70", ("--assembler", "old", "--line-info")),
    "llvm 7": Job((modules.LLVM7 / "nvvm.bc").read_bytes(), "sm_80"),
    "amd fast": Job(sensitive(AMD), "gfx942", ("--fast-math", "--code-object-version", "5")),
    "amd wave 32": Job(sensitive(AMD), "gfx1100"),
    "amd wave 64": Job(sensitive(AMD), "gfx1100", ("--wave-size", "64", *APPROXIMATE)),
    "amd O0": Job(sensitive(AMD), "gfx90a:xnack+", ("-O0", "--max-registers", "32")),
    "amd debug": Job(AMD.with_debug_info(), "gfx942", ("-g",)),
}

BAD_ASSEMBLY = '  call void asm sideeffect "frobnicate r1;", ""()'
FAILURES = [
    request("define oops", "sm_90"),
    request(modules.with_layout(NVIDIA.calling("absent"), modules.SHORT_POINTERS), "sm_90"),
    request(NVIDIA.kernel(BAD_ASSEMBLY), "sm_90", options={"fast_math": True}),
    request(AMD.kernel(BAD_ASSEMBLY), "gfx942"),
    request(AMD.calling("absent"), "gfx942"),
    request(AMD.library_call(), "gfx1250"),
]


class DeterminismTest(KilnTest):
    old_ptxas = ("--ptxas", f"old={tools.old_ptxas()}")

    def digests(self, job: Job, *mode: process.Argument, name: str = "k.ll") -> dict[str, str]:
        """A digest of each kind of output."""
        source = self.write(name, job.source)
        emit = ["--emit", "binary,asm,llvm-ir,bitcode"]
        self.kiln("compile", name, "--arch", job.arch, *job.flags, *emit, *mode).check()
        source.unlink()
        found = {}
        for output in (self.folder / each for each in self.listing()):
            found[output.suffix] = hashlib.sha256(output.read_bytes()).hexdigest()
            output.unlink()
        self.assertEqual(len(found), 4)
        return found

    def test_used_worker_on_a_server_equals_a_fresh_embedded_one(self) -> None:
        fresh = {name: self.digests(job, *self.old_ptxas) for name, job in JOBS.items()}
        self.assertEqual(len({str(each) for each in fresh.values()}), len(JOBS))

        server = self.enterContext(Server(*self.old_ptxas))
        failures = itertools.cycle(FAILURES)
        workers = set()
        for name in [*JOBS, *reversed(JOBS)]:
            with self.subTest(name):
                self.assertEqual(self.digests(JOBS[name], "--server", server.address), fresh[name])
            workers.update(server.workers())
            self.assertFalse(server.stub.Compile(next(failures)).results[0].artifacts)
        self.assertEqual(len(workers), 1, "the worker was replaced, so it had no past")

    def test_passes_that_are_kept_between_jobs_remember_nothing(self) -> None:
        examples = sorted((REPOSITORY / "examples").glob("*.txtpb"))
        self.assertGreater(len(examples), 4)
        server = self.enterContext(Server())

        def outputs(example: Path, *mode: str) -> list[bytes]:
            emit = ["--emit", "binary,asm", "--no-cache"]
            self.kiln("compile", example, "--arch", "gfx942", *emit, *mode).check()
            files = [self.folder / each for each in sorted(self.listing())]
            contents = [each.read_bytes() for each in files]
            for each in files:
                each.unlink()
            return contents

        fresh = {each: outputs(each) for each in examples}
        for example in [*examples, *reversed(examples)]:
            self.assertEqual(outputs(example, "--server", server.address), fresh[example], example)

    def test_file_name_and_folder_do_not_matter(self) -> None:
        mode = ["--server", warm_server().address]
        for name in ["nvidia", "nvidia debug", "nvidia old", "amd", "amd debug"]:
            with self.subTest(name):
                elsewhere = self.digests(JOBS[name], *mode, name="some folder/a longer name.txt")
                self.assertEqual(elsewhere, self.digests(JOBS[name], *mode))

    def test_other_outputs_and_architectures_do_not_matter(self) -> None:
        for vendor, others in [(NVIDIA, ["sm_80", "sm_120"]), (AMD, ["gfx1100", "gfx90a"])]:
            with self.subTest(vendor.arch):
                together = warm_server().stub.Compile(
                    request(sensitive(vendor), *others, vendor.arch)
                )
                alone = self.compile(
                    sensitive(vendor), vendor.arch, emit="binary,asm,llvm-ir,bitcode"
                )
                self.assertEqual(self.binary_of(together.results[-1]), alone.binary)


if __name__ == "__main__":
    junit.main()
