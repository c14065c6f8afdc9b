"""Rules for target plugins."""

load("@rules_cc//cc:defs.bzl", "cc_binary")

# The rules_cc that Kiln is built with has no files to load these from.
# buildifier: disable=native-cc-common
# buildifier: disable=native-cc-info
def _headers_only_impl(ctx):
    merged = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps])
    return [CcInfo(compilation_context = merged.compilation_context)]

headers_only = rule(
    doc = "The headers of `deps` without their code, which the loading program supplies.",
    implementation = _headers_only_impl,
    # buildifier: disable=native-cc-info
    attrs = {"deps": attr.label_list(providers = [CcInfo])},
)

def kiln_plugin(name, plugin_name, srcs, deps, visibility = None, **kwargs):
    """Builds `plugin_name`.so, of which `name` is an alias.

    Args:
      name: the target to package or to load.
      plugin_name: the file's name, without ".so".
      srcs: sources, one of which holds KILN_PLUGIN.
      deps: libraries, which reach Kiln through //core:plugin_api alone.
      visibility: of `name`.
      **kwargs: for cc_binary.
    """
    cc_binary(
        name = plugin_name + ".so",
        srcs = srcs,
        linkopts = [
            "-Wl,--build-id=sha1",
            # Fewer symbols to look up when a worker starts.
            "-Wl,--exclude-libs,ALL",
            "-Wl,-Bsymbolic-functions",
            "-Wl,-z,lazy",
        ],
        linkshared = True,
        deps = deps + ["//core:plugin_api"],
        **kwargs
    )
    native.alias(name = name, actual = plugin_name + ".so", testonly = kwargs.get("testonly", False), visibility = visibility)
