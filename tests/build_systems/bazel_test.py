"""The rules for Bazel, with real Bazel."""

import json
import shutil

from tests.build_systems.project import ProjectTest, with_cpu_plugin
from tests.support import binaries, junit, process, tools
from tests.support.install import REPOSITORY, Install
from tests.support.jail import Jail
from tests.support.server import Server

# What Bazel's own tools would download. This project uses none of them.
UNUSED_MODULES = [
    "apple_support",
    "buildozer",
    "protobuf",
    "rules_java",
    "rules_license",
    "rules_proto",
    "rules_python",
    "zlib",
]
HOST_PLATFORM = 'use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")'
RULES_PYTHON = (
    "py_binary, py_library, py_test = native.py_binary, native.py_library, native.py_test"
)
BINARIES = ["fill.sm_90.cubin", "fill.gfx942.hsaco"]


def _copy(source, destination):
    shutil.copytree(source, destination, copy_function=shutil.copyfile)


class Workspace:
    """Bazel in `folder`, with no network."""

    def __init__(self, folder, has_modules):
        self.folder = folder
        self._startup = [
            f"--output_base={folder}.out",
            "--max_idle_secs=60",
            "--ignore_all_rc_files",
        ]
        self._flags = [f"--enable_bzlmod={has_modules}", f"--disk_cache={folder.parent}/cache"]
        self._flags += ["--repository_disable_download"]
        rules = Install().program("kiln").resolve().parents[1] / "share/kiln/bazel"
        (folder / ("WORKSPACE" if has_modules else "MODULE.bazel")).unlink()
        main = folder / ("MODULE.bazel" if has_modules else "WORKSPACE")
        main.write_text(main.read_text().replace("/usr/share/kiln/bazel", str(rules)))

        others = folder.with_suffix(".others")
        _copy(tools.rules_cc(), others / "rules_cc")
        if has_modules:
            self._provide_modules(others)
        else:
            self._provide_repositories(others)

    def _provide_repositories(self, others):
        _copy(tools.bazel_skylib(), others / "bazel_skylib")
        (others / "rules_python/python").mkdir(parents=True)
        (others / "rules_python/python/BUILD").touch()
        (others / "rules_python/python/defs.bzl").write_text(RULES_PYTHON)
        for each in others.iterdir():
            (each / "WORKSPACE").touch()
            self._flags += [f"--override_repository={each.name}={each}"]

    def _provide_modules(self, others):
        _copy(next(tools.bazel_root().glob("install/*/platforms")), others / "platforms")
        for name in UNUSED_MODULES:
            (others / name).mkdir()
        for each in others.iterdir():
            rest = HOST_PLATFORM if each.name == "platforms" else ""
            (each / "MODULE.bazel").write_text(f'module(name = "{each.name}")\n{rest}')
            self._flags += [f"--override_module={each.name}={each}"]
        self._flags += ["--noenable_workspace", f"--registry=file://{others}"]

    def bazel(self, command, *arguments):
        flags = [] if command == "shutdown" else self._flags
        program, env = tools.bazel()
        env |= {"PATH": "/usr/bin:/bin"}
        words = [*program, *self._startup, command, *flags, *arguments]
        return process.run(words, cwd=self.folder, env=env)

    def binaries(self):
        return [(self.folder / "bazel-bin/binaries" / name).read_bytes() for name in BINARIES]


class BazelTest(ProjectTest):
    def workspace(self, name="project", has_modules=False):
        workspace = Workspace(self.copy_example("bazel", name), has_modules)
        self.addCleanup(workspace.bazel, "shutdown")
        return workspace

    def assert_follows_the_header(self, workspace):
        for marker in ["0x1234", "0x5678"]:
            self.set_marker(workspace.folder, marker)
            workspace.bazel("build", "//...").check()
            self.assert_embeds(workspace.folder / "bazel-bin/embed", marker)
            for binary in workspace.binaries():
                self.assertIn(marker, binaries.instructions(binary))

    def test_from_module_bazel(self):
        self.assert_follows_the_header(self.workspace(has_modules=True))

    def test_from_workspace_and_the_same_in_another_folder(self):
        first, second = self.workspace("first"), self.workspace("second")
        self.assert_follows_the_header(first)
        self.set_marker(second.folder, "0x5678")
        self.assertIn("2 disk cache hit", second.bazel("build", ":binaries").check().stderr)
        second.bazel("clean").check()
        self.assertNotIn("hit", second.bazel("build", ":binaries", "--disk_cache=").check().stderr)
        self.assertEqual(second.binaries(), first.binaries())

    def test_an_action_needs_only_its_inputs_and_the_c_library(self):
        workspace = self.workspace()
        workspace.bazel("build", ":binaries").check()
        root = workspace.bazel("info", "execution_root").check().stdout.strip()
        listing = workspace.bazel("aquery", "inputs('.*', mnemonic(KilnCompile, :binaries))")
        inputs = listing.check().stdout.partition("Inputs: [")[2].partition("]")[0].split(", ")
        executor = Jail(self.folder / "executor", ["libc6"])
        for path in inputs:
            executor.copy(f"{root}/{path}", f"/work/{path}")
        (executor.root / "work/bazel-out/k8-fastbuild/bin/binaries").mkdir(parents=True)
        graph = workspace.bazel("aquery", "mnemonic(KilnCompile, :binaries)", "--output=jsonproto")
        for action in json.loads(graph.check().stdout)["actions"]:
            env = {each["key"]: each["value"] for each in action.get("environmentVariables", [])}
            executor.run(*action["arguments"], env=env, cwd="/work").check()
        made = [next(executor.root.rglob(name)).read_bytes() for name in BINARIES]
        self.assertEqual(made, workspace.binaries())

    def test_a_server_must_have_the_pinned_toolchain(self):
        workspace = self.workspace()
        workspace.bazel("build", ":binaries").check()
        expected = workspace.binaries()
        with Server("--ptxas", f"old={tools.old_ptxas()}") as server:
            build = ["build", ":binaries", f"--@rules_kiln//:server={server.address}"]
            self.assertIn("fingerprint", workspace.bazel(*build).check(1).stderr)
            status = ["status", "--json", "--server", server.address]
            theirs = json.loads(self.kiln(*status).stdout)["toolchain"]["fingerprint"]
            workspace.bazel(*build, f"--@rules_kiln//:fingerprint={theirs}").check()
            self.assertEqual(server.log().count('"outcome":"succeeded"'), 2)
        self.assertEqual(workspace.binaries(), expected)

    def test_objects_and_an_installed_plugins_architecture(self):
        workspace = self.workspace()
        shutil.copyfile(REPOSITORY / "examples/saxpy.txtpb", workspace.folder / "saxpy.txtpb")
        with (workspace.folder / "BUILD").open("a") as build:
            for rest in [
                "'own', architectures = ['cpu']",
                "'objects', architectures = ['gfx942'], emit = ['object']",
            ]:
                print(f"kiln_binaries(srcs = ['saxpy.txtpb'], name = {rest})", file=build)
        home = f"--repo_env=KILN_HOME={with_cpu_plugin(self.folder / 'kiln')}"
        workspace.bazel("build", ":own", ":objects", home).check()
        for name in ["own/saxpy.cpu.elf", "objects/saxpy.gfx942.o"]:
            made = (workspace.folder / "bazel-bin" / name).read_bytes()
            self.assertIn("REL", binaries.header(made)["Type"])

    def test_containers_and_mistakes(self):
        workspace = self.workspace()
        with (workspace.folder / "BUILD").open("a") as build:
            for name, attributes in {
                "packed": "hdrs = ['marker.h'], emit = ['fatbin', 'bundle'], with_ptx = True",
                "undeclared": "",
                "unheld": "emit = ['fatbin']",
            }.items():
                common = "srcs = ['fill.cu'], architectures = ARCHITECTURES"
                print(f"kiln_binaries(name = '{name}', {common}, {attributes})", file=build)
        workspace.bazel("build", ":packed").check()
        made = workspace.folder / "bazel-bin/packed"
        listing = tools.cuobjdump((made / "fill.fatbin").read_bytes(), "-lelf", "-lptx")
        self.assertRegex(listing, r"(?s)sm_90.cubin.*\.ptx")
        self.assertIn(b"gfx942", (made / "fill.bundle").read_bytes())
        self.assertIn("'marker.h' file not found", workspace.bazel("build", ":undeclared").stderr)
        self.assertIn("holds gfx942", workspace.bazel("build", ":unheld").check(1).stderr)


if __name__ == "__main__":
    junit.main()
