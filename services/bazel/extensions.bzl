"""kiln_repositories, for MODULE.bazel."""

load(":repositories.bzl", "kiln_repositories")

def _kiln_impl(ctx):
    chosen = [tag for module in ctx.modules if module.is_root for tag in module.tags.toolchain]
    if len(chosen) > 1:
        fail("kiln.toolchain is given more than once")
    kiln_repositories(path = chosen[0].path if chosen else "")
    return ctx.extension_metadata(reproducible = True)

kiln = module_extension(
    implementation = _kiln_impl,
    tag_classes = {
        "toolchain": tag_class(
            doc = "The arguments of kiln_repositories. Only the root module's count.",
            attrs = {"path": attr.string()},
        ),
    },
)
