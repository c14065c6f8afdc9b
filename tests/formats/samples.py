"""Modules of PTX."""

from tests.support.install import REPOSITORY

SCALE = (REPOSITORY / "examples/scale.ptx").read_text()
HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"

VALUES = range(60)
# `calm` names the hungry function in a comment only.
SPILLING = (
    HEADER
    + ".func (.param .b32 r) hungry(.param .b64 p);\n"
    + ".func (.param .b32 r) hungry(.param .b64 p) {\n.reg .b64 %p; .reg .b32 %v<60>;\n"
    + "ld.param.b64 %p, [p];\n"
    + "".join(f"ld.volatile.global.b32 %v{i}, [%p+{4 * i}];\n" for i in VALUES)
    + "".join(f"st.volatile.global.b32 [%p+{4 * i}], %v{59 - i};\n" for i in VALUES)
    + "st.param.b32 [r], %v0; ret; }\n"
    + ".visible .entry spills(.param .b64 q) { .reg .b64 %q; ld.param.b64 %q, [q];\n"
    + "{ .param .b64 a; .param .b32 b; st.param.b64 [a], %q; call (b), hungry, (a); } ret; }\n"
    + ".visible .entry calm() { /* hungry } */ ret; }\n"
)
