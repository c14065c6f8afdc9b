"""Rules that make device binaries, and a cc_library that embeds them."""

load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common", "cc_library")
load(":setting.bzl", "SettingInfo")
load(":toolchain.bzl", "KilnToolchainInfo")

# The field of a target's description that has each kind's extension.
_EXTENSIONS = {"asm": "assemblyExtension", "binary": "binaryExtension", "object": "objectExtension"}
_SOURCE_CODE = ["cl", "cu", "hip"]

def _target_of(architecture, targets):
    for target in targets:
        if architecture.partition(":")[0] in [each["name"] for each in target["architectures"]]:
            return target
    fail("'%s' is no architecture; `kiln targets` lists them" % architecture)

def _outputs_of_a_source(ctx, targets):
    """The kind and the architectures of each, by the end of its name."""
    kinds = sorted(_EXTENSIONS.keys() + [each["container"] for each in targets if each.get("container")])
    for kind in ctx.attr.emit:
        if kind not in kinds:
            fail("emit has '%s', which is not one of %s" % (kind, ", ".join(kinds)))
    outputs = {}
    for architecture in [each.lower() for each in ctx.attr.architectures]:
        target = _target_of(architecture, targets)
        held_by = [kind for kind in ctx.attr.emit if kind in _EXTENSIONS or kind == target.get("container")]
        if not held_by:
            fail("nothing in emit holds %s: that is for another vendor than %s" % (architecture, target["vendor"]))
        for kind in held_by:
            ending = kind
            if kind in _EXTENSIONS:
                ending = architecture.replace(":", "_") + "." + target[_EXTENSIONS[kind]]
            outputs.setdefault(ending, (kind, []))[1].append(architecture)
    return outputs

def _service(ctx, toolchain):
    server = ctx.attr._server[SettingInfo].value
    if not server:
        # Bazel fills the cores, and has the cache.
        flags = ["--jobs", "1", "--no-cache"]
        return struct(flags = flags, tools = toolchain.worker_files, requirements = {})
    fingerprint = ctx.attr._fingerprint[SettingInfo].value or toolchain.fingerprint
    flags = ["--server", server, "--require-fingerprint", fingerprint]
    return struct(flags = flags, tools = depset(), requirements = {"requires-network": ""})

def _front_end(ctx, toolchain, source):
    if source.extension not in _SOURCE_CODE:
        return struct(flags = [], inputs = depset())
    context = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps])
    context = context.compilation_context
    folders = depset(
        [".", ctx.bin_dir.path],
        transitive = [context.includes, context.quote_includes, context.system_includes],
    )
    flags = [] if ctx.attr.system_headers else ["--no-system-headers"]
    flags += ["-I" + folder for folder in folders.to_list()]
    flags += ["-D" + macro for macro in context.defines.to_list() + ctx.attr.defines]
    return struct(
        flags = flags,
        # clang is a part of the worker.
        inputs = depset(ctx.files.hdrs, transitive = [context.headers, toolchain.worker_files]),
    )

def _kiln_binaries_impl(ctx):
    toolchain = ctx.attr._toolchain[KilnToolchainInfo]
    service = _service(ctx, toolchain)
    outputs = []
    for source in ctx.files.srcs:
        front_end = _front_end(ctx, toolchain, source)
        stem = source.basename.removesuffix("." + source.extension)
        for ending, (kind, architectures) in _outputs_of_a_source(ctx, toolchain.targets).items():
            name = "%s/%s.%s%s" % (ctx.label.name, stem, ending, ".h" if ctx.attr.c_header else "")
            output = ctx.actions.declare_file(name)
            arguments = ctx.actions.args().add("compile").add(source).add("-o", output)
            arguments.add_joined("--arch", architectures, join_with = ",").add("--emit", kind)
            arguments.add_all(["--with-ptx"] if ctx.attr.with_ptx and kind == "fatbin" else [])
            arguments.add_all(["--c-header"] if ctx.attr.c_header else [])
            arguments.add_all(ctx.files.link, before_each = "--link")
            arguments.add_all(service.flags + front_end.flags + ctx.attr.options)
            ctx.actions.run(
                executable = toolchain.kiln,
                arguments = [arguments],
                inputs = depset([source] + ctx.files.link, transitive = [front_end.inputs]),
                tools = service.tools,
                outputs = [output],
                # For --action_env=KILN_TOKEN_FILE and its like.
                use_default_shell_env = bool(service.requirements),
                execution_requirements = service.requirements,
                mnemonic = "KilnCompile",
                progress_message = "Compiling %s for %s" % (source.short_path, ", ".join(architectures)),
            )
            outputs.append(output)
    return [DefaultInfo(files = depset(outputs), runfiles = ctx.runfiles(outputs))]

kiln_binaries = rule(
    doc = "Compiles each source into NAME/STEM.ARCH.EXT, or NAME/STEM.fatbin and NAME/STEM.bundle.",
    implementation = _kiln_binaries_impl,
    attrs = {
        "architectures": attr.string_list(mandatory = True, allow_empty = False),
        "c_header": attr.bool(doc = "Writes each output as a C header that embeds it."),
        "defines": attr.string_list(doc = "Macros for source code."),
        "deps": attr.label_list(doc = "Give their headers and macros to source code.", providers = [CcInfo]),
        "emit": attr.string_list(doc = "Any of binary, object, asm, fatbin and bundle.", default = ["binary"]),
        "hdrs": attr.label_list(doc = "What source code includes.", allow_files = True),
        "link": attr.label_list(doc = "Modules to link into each source.", allow_files = True),
        "options": attr.string_list(doc = "More flags for `kiln compile`."),
        "srcs": attr.label_list(doc = "Any input of `kiln compile`.", allow_files = True, mandatory = True),
        "system_headers": attr.bool(doc = "Allows the machine's headers and SDK, which Bazel does not track."),
        "with_ptx": attr.bool(doc = "Adds PTX to a fatbin, for later GPUs."),
        "_fingerprint": attr.label(default = "//:fingerprint"),
        "_server": attr.label(default = "//:server"),
        "_toolchain": attr.label(default = "@kiln_toolchain//:toolchain", cfg = "exec"),
    },
)

def kiln_cc_library(name, **kwargs):
    """A cc_library with a header for each output of kiln_binaries, such as "saxpy.sm_90.cubin.h".

    Args:
      name: Of the cc_library.
      **kwargs: For kiln_binaries.
    """
    common = ["compatible_with", "tags", "target_compatible_with", "testonly", "visibility"]
    headers = name + "_headers"
    kiln_binaries(name = headers, c_header = True, **kwargs)
    cc_library(
        name = name,
        hdrs = [headers],
        includes = [headers],
        **{key: kwargs[key] for key in common if key in kwargs}
    )
