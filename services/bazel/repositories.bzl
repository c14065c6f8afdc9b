"""Makes the repository @kiln_toolchain of an installed Kiln."""

_BUILD = """\
load("{toolchain_bzl}", "kiln_toolchain")

kiln_toolchain(
    name = "toolchain",
    fingerprint = "{fingerprint}",
    kiln = "bin/kiln",
    targets = {targets},
    visibility = ["//visibility:public"],
    worker_files = glob(["lib/**"]),
)
"""

# These have to match the executor's loader.
_C_LIBRARY = ["ld-linux-x86-64", "libc", "libdl", "libm", "libpthread", "librt"]

def _run(ctx, *command):
    result = ctx.execute(command)
    if result.return_code != 0:
        fail("%s failed: %s" % (command[0], result.stderr))
    return result.stdout

def _find_kiln(ctx):
    named = ctx.attr.path or ctx.getenv("KILN_HOME")
    if named:
        program = ctx.workspace_root.get_child(named, "bin/kiln")
        if not program.exists:
            fail("%s is no installation of Kiln: it has no bin/kiln" % named)
        return program.realpath

    # These rules are installed in share/kiln/bazel.
    program = ctx.path(ctx.attr._toolchain_bzl).realpath.dirname.get_child("../../../bin/kiln")
    program = program if program.exists else ctx.which("kiln")
    if not program:
        fail("there is no kiln on the PATH: install Kiln, or set KILN_HOME to its folder")
    return program.realpath

def _link_libraries(ctx, program, folder):
    for line in _run(ctx, "ldd", program).splitlines():
        # As in "libz.so.1 => /lib/libz.so.1 (0x7f00)".
        name, _, rest = line.strip().partition(" => ")
        if rest == "not found":
            fail("%s needs %s, which is not installed" % (program, name))
        if rest and name.partition(".so")[0].rpartition("/")[2] not in _C_LIBRARY:
            ctx.symlink(rest.rpartition(" (")[0], folder + "/" + name)

def _installed_kiln_impl(ctx):
    kiln = _find_kiln(ctx)
    root = kiln.dirname.dirname
    for name in ["bin/kiln", "lib/kiln/inputs", "lib/kiln/kiln-worker", "lib/kiln/plugins"]:
        ctx.symlink(root.get_child(name), name)

    # An upgrade changes the fingerprint, and so does the arrival of nvFatbin.
    ctx.watch(root.get_child("lib/kiln/kiln-worker"))
    ctx.watch_tree(root.get_child("lib/kiln/inputs"))
    ctx.watch_tree(root.get_child("lib/kiln/plugins"))
    _link_libraries(ctx, root.get_child("lib/kiln/kiln-worker"), "lib/kiln/runtime")
    targets = json.decode(_run(ctx, kiln, "targets", "--json", "--server", "", "--cache-dir", ""))
    ctx.file("BUILD", _BUILD.format(
        fingerprint = targets["toolchain"]["fingerprint"],
        targets = repr(json.encode(targets["targets"])),
        toolchain_bzl = ctx.attr._toolchain_bzl,
    ))

_installed_kiln = repository_rule(
    implementation = _installed_kiln_impl,
    attrs = {
        "path": attr.string(),
        "_toolchain_bzl": attr.label(default = ":toolchain.bzl"),
    },
    configure = True,
    local = True,
)

# buildifier: disable=unnamed-macro
def kiln_repositories(path = ""):
    """Declares @kiln_toolchain. Nothing is downloaded.

    Args:
      path: Kiln's folder. The default is $KILN_HOME, else the installation that holds these
        rules, else that of the `kiln` on the PATH.
    """
    _installed_kiln(name = "kiln_toolchain", path = path)
