"""NVIDIA's own compiler of NVVM IR."""

import ctypes

from tests.support import tools


def compile_(text: str, architecture: str) -> str:
    """The PTX for such as "compute_90"."""
    library = ctypes.CDLL(str(tools.libnvvm()))
    program, data = ctypes.c_void_p(), text.encode()
    library.nvvmCreateProgram(ctypes.byref(program))
    library.nvvmAddModuleToProgram(program, data, ctypes.c_size_t(len(data)), b"module")
    options = (ctypes.c_char_p * 1)(f"-arch={architecture}".encode())
    failed = library.nvvmCompileProgram(program, 1, options)

    what = "ProgramLog" if failed else "CompiledResult"
    size = ctypes.c_size_t()
    library[f"nvvmGet{what}Size"](program, ctypes.byref(size))
    result = ctypes.create_string_buffer(size.value)
    library[f"nvvmGet{what}"](program, result)
    library.nvvmDestroyProgram(ctypes.byref(program))
    if failed:
        raise AssertionError(result.value.decode())
    return result.value.decode()
