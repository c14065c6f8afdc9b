"""An installed Kiln, as files that actions can declare."""

KilnToolchainInfo = provider(
    "The programs, and all that they need but the C library.",
    fields = {
        "fingerprint": "As `kiln --version` prints it.",
        "kiln": "The command.",
        "targets": "Their descriptions, as in `kiln targets --json`.",
        "worker_files": "A depset, which an action that uses a server needs only for source code.",
    },
)

def _kiln_toolchain_impl(ctx):
    return [KilnToolchainInfo(
        fingerprint = ctx.attr.fingerprint,
        kiln = ctx.file.kiln,
        targets = json.decode(ctx.attr.targets),
        worker_files = depset(ctx.files.worker_files),
    )]

kiln_toolchain = rule(
    implementation = _kiln_toolchain_impl,
    attrs = {
        "fingerprint": attr.string(mandatory = True),
        "kiln": attr.label(allow_single_file = True, mandatory = True),
        "targets": attr.string(mandatory = True),
        "worker_files": attr.label_list(allow_files = True),
    },
)
