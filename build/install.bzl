"""Lays programs, plugins and device libraries out as they are installed."""

def _install_tree_impl(ctx):
    outputs = []
    for target, folder in ctx.attr.contents.items():
        for source in target.files.to_list():
            output = ctx.actions.declare_file("/".join([ctx.attr.root, folder, source.basename]))

            # Not a symbolic link: programs find the rest through /proc/self/exe.
            ctx.actions.run_shell(
                inputs = [source],
                outputs = [output],
                command = 'cp -L --reflink=auto "$1" "$2"',
                arguments = [source.path, output.path],
                execution_requirements = {"no-cache": "1"},
                mnemonic = "Install",
            )
            outputs.append(output)
    return [DefaultInfo(files = depset(outputs), runfiles = ctx.runfiles(files = outputs))]

install_tree = rule(
    implementation = _install_tree_impl,
    attrs = {
        "contents": attr.label_keyed_string_dict(
            allow_files = True,
            doc = "The folder, under `root`, for each target's files.",
        ),
        "root": attr.string(mandatory = True),
    },
)
