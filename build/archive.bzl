"""One static library of a cc_library and those of its dependencies that are built here."""

load("@rules_cc//cc:defs.bzl", "CcInfo")

def _static_archive_impl(ctx):
    objects = [
        file
        for linker_input in ctx.attr.library[CcInfo].linking_context.linker_inputs.to_list()
        for library in linker_input.libraries
        for file in library.pic_objects
    ]
    ctx.actions.run_shell(
        inputs = objects,
        outputs = [ctx.outputs.out],
        command = 'ar qcsD "$@"',
        arguments = [ctx.actions.args().add(ctx.outputs.out).add_all(objects)],
        mnemonic = "Archive",
        use_default_shell_env = True,
    )

static_archive = rule(
    implementation = _static_archive_impl,
    attrs = {
        "library": attr.label(providers = [CcInfo], mandatory = True),
        "out": attr.output(mandatory = True),
    },
)
