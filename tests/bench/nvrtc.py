"""NVIDIA's compiler for JITs, in this process."""

import ctypes
from collections.abc import Sequence

from tests.bench.recipe import CompileError
from tests.support import tools


class Nvrtc:
    def __init__(self) -> None:
        folder = tools.cuda_headers() / "targets/x86_64-linux/lib"
        # It looks for this by its name alone.
        ctypes.CDLL(str(next(folder.glob("libnvrtc-builtins.so.*"))))
        self._library = ctypes.CDLL(str(folder / "libnvrtc.so.13"))

    def cubin(self, text: str, flags: Sequence[str]) -> bytes:
        program = ctypes.c_void_p()
        self._library.nvrtcCreateProgram(
            ctypes.byref(program), text.encode(), b"kernel.cu", 0, None, None
        )
        try:
            words = (ctypes.c_char_p * len(flags))(*(flag.encode() for flag in flags))
            if self._library.nvrtcCompileProgram(program, len(flags), words) != 0:
                raise CompileError(self._get("ProgramLog", program).decode())
            return self._get("CUBIN", program)
        finally:
            self._library.nvrtcDestroyProgram(ctypes.byref(program))

    def _get(self, name: str, program: ctypes.c_void_p) -> bytes:
        size = ctypes.c_size_t()
        getattr(self._library, f"nvrtcGet{name}Size")(program, ctypes.byref(size))
        content = ctypes.create_string_buffer(size.value)
        getattr(self._library, f"nvrtcGet{name}")(program, content)
        return content.raw
