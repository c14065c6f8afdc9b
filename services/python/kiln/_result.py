"""What a compile gives."""

import dataclasses
from collections.abc import Sequence

from kiln.v1 import compiler_pb2
from kiln.v1.diagnostic_pb2 import Diagnostic
from kiln.v1.kernel_pb2 import Kernel
from kiln.v1.toolchain_pb2 import Toolchain

# By the names that `kiln compile --emit` has for them.
KINDS = {
    "binary": compiler_pb2.ARTIFACT_KIND_BINARY,
    "object": compiler_pb2.ARTIFACT_KIND_OBJECT,
    "asm": compiler_pb2.ARTIFACT_KIND_ASSEMBLY,
    "llvm-ir": compiler_pb2.ARTIFACT_KIND_LLVM_IR,
    "bitcode": compiler_pb2.ARTIFACT_KIND_BITCODE,
}


def kind_named(name: str) -> compiler_pb2.ArtifactKind:
    if name not in KINDS:
        raise ValueError(f"{name!r} is no kind of output; there are: {', '.join(KINDS)}")
    return KINDS[name]


@dataclasses.dataclass(frozen=True, repr=False)
class Result:
    """A compile that has succeeded."""

    #: All that the server said, with the timings and the oldest driver.
    message: compiler_pb2.CompileResult
    toolchain: Toolchain

    @property
    def architecture(self) -> str:
        return self.message.architecture

    @property
    def binary(self) -> bytes:
        """The cubin or the hsaco."""
        return self.artifact("binary")

    @property
    def assembly(self) -> str:
        """The PTX or the AMDGPU assembly."""
        return self.artifact("asm").decode(errors="replace")

    @property
    def kernels(self) -> Sequence[Kernel]:
        return list(self.message.kernels)

    @property
    def mangled_names(self) -> dict[str, str]:
        """The symbol of each of `Source.name_expressions`."""
        return dict(self.message.mangled_names)

    @property
    def diagnostics(self) -> Sequence[Diagnostic]:
        """Warnings and notes."""
        return list(self.message.diagnostics)

    @property
    def cached(self) -> bool:
        """Whether all of it came from the cache."""
        return bool(self.message.cache_outcome == compiler_pb2.CACHE_OUTCOME_HIT)

    def artifact(self, kind: str, kernel: str = "") -> bytes:
        """One of the outputs. With SPLIT_BINARY_PER_KERNEL, each belongs to a kernel."""
        of_kind = [each for each in self.message.artifacts if each.kind == kind_named(kind)]
        for each in of_kind:
            if each.kernel == kernel:
                data: bytes = each.data
                return data
        if kind == "binary" and any(e.kind == KINDS["object"] for e in self.message.artifacts):
            raise ValueError("a relocatable result has no binary, but artifact('object')")
        if not of_kind:
            raise ValueError(f"the result has no {kind}: ask for it with emit=[{kind!r}]")
        kernels = ", ".join(repr(each.kernel) for each in of_kind)
        raise ValueError(f"the result has no {kind} for the kernel {kernel!r}, but for {kernels}")

    def __repr__(self) -> str:
        return f"<kiln.Result for {self.architecture}: {[each.name for each in self.kernels]}>"
