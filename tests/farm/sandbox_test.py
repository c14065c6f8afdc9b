"""What a module can reach through a worker, and what happens on a kernel with no sandbox."""

import os
import re
import signal
import subprocess
from pathlib import Path

from kiln.v1 import compiler_pb2

from tests.e2e import modules
from tests.e2e.harness import COMMAND_LINE_AT_FAULT, INPUT_AT_FAULT, KilnTest, errors, request
from tests.e2e.modules import AMD, NVIDIA
from tests.support import install, junit, process, tools
from tests.support.server import Server

# Its length keeps the code aligned.
SECRET = "the_password_is_swordfish_123456"

NO_LANDLOCK = ["-e", "inject=landlock_create_ruleset:error=ENOSYS"]
# libseccomp falls back to prctl, whose first call forbids new privileges.
NO_SECCOMP = ["-e", "inject=seccomp:error=ENOSYS", "-e", "inject=prctl:error=EINVAL:when=2+"]


def quoted(assembly: str) -> str:
    return '"' + re.sub(r'["\\\n]', lambda found: f"\\{ord(found[0]):02X}", assembly) + '"'


def inline(assembly: str, vendor: modules.Vendor = AMD) -> str:
    return vendor.kernel(f'  call void asm sideeffect {quoted(assembly)}, ""()')


def at_top(assembly: str, vendor: modules.Vendor = AMD) -> str:
    return vendor.kernel("", rest=f"module asm {quoted(assembly)}")


def hidden(directive: str, path: Path | str) -> str:
    """Assembly in which the directive's name appears only once a macro is expanded."""
    return f'.macro take end\n.inc\\end "{path}"\n.endm\ntake {directive.removeprefix(".inc")}'


class SandboxTest(KilnTest):
    def setUp(self) -> None:
        super().setUp()
        self.secret = self.write("secret.txt", SECRET)
        self.trace = self.folder / "trace"

    def traced(self, options: list[str], program: str, *words: process.Argument) -> list[str]:
        command = ["/usr/bin/strace", "-f", "-o", self.trace, *options]
        return [str(word) for word in [*command, self.install.program(program), *words]]

    def compile_traced(self, options: list[str], source: str, arch: str) -> process.Finished:
        words = ["compile", "-", "--arch", arch, "--no-cache", "-o", "-"]
        command = self.traced(options, "kiln", *words)
        return process.run(command, stdin=source.encode(), env=install.environment())


class FilesTest(SandboxTest):
    def test_directives_are_refused(self) -> None:
        forms = ['.incbin "{}"', '.include "{}"', '\t.InCbIn"{}"', 'a: "b": .INCLUDE "{}"']
        for form in [*forms, 's_nop 0; .incbin "{}"']:
            assembly = "s_nop 0\n" + form.format(self.secret)
            with self.subTest(form):
                words = ["k.ll:3:3", "line 2 of the inline assembly"]
                self.assert_refused(inline(assembly), AMD.arch, code="reads-file", words=words)
                words = ["k.ll", "line 2 of the module assembly"]
                self.assert_refused(at_top(assembly), AMD.arch, code="reads-file", words=words)

    def test_their_names_alone_are_not(self) -> None:
        assembly = '.included: s_nop 0 ; .incbin is not used\n.ascii ": .incbin \\""\n.byte 0'
        for source in [inline(assembly), at_top(assembly)]:
            self.assertIn(b'.incbin "', self.compile(source, AMD.arch).binary)

    def test_hidden_directives_read_nothing(self) -> None:
        plain = self.enterContext(Server())
        with_assembler = self.enterContext(Server("--ptxas", f"old={tools.old_ptxas()}"))
        for server in [plain, with_assembler]:
            for directive in [".incbin", ".include"]:
                for path in [self.secret, f"/proc/self/root{self.secret}"]:
                    for place in [inline, at_top]:
                        source = place(hidden(directive, path))
                        response = server.stub.Compile(request(source, AMD.arch))
                        self.assertNotIn(SECRET.encode(), response.SerializeToString())
                        self.assertIn("Could not find", errors(response.results[0])[0].message)
            self.assertNotIn(SECRET, server.log())

    def test_it_is_landlock_that_stops_them_embedded_too(self) -> None:
        for directive in [".incbin", ".include"]:
            with self.subTest(directive):
                source = inline(hidden(directive, self.secret))
                held = self.compile_traced([], source, AMD.arch).check(INPUT_AT_FAULT)
                self.assertNotIn(SECRET, held.stdout + held.stderr)
                leaked = self.compile_traced(NO_LANDLOCK, source, AMD.arch)
                self.assertIn(SECRET, leaked.stdout + leaked.stderr)

    def test_other_paths_in_a_module_are_never_looked_up(self) -> None:
        path = self.secret
        libraries = f'!llvm.dependent-libraries = !{{!90}}\n!90 = !{{!"{path}"}}\n'
        options = f'!llvm.linker.options = !{{!91}}\n!91 = !{{!"-T", !"{path}"}}\n'
        cases = [(NVIDIA, at_top(f'#include "{path}"', NVIDIA), INPUT_AT_FAULT)]
        for vendor in modules.VENDORS:
            debug = vendor.with_debug_info().replace("scale.cu", str(path))
            cases += [
                (vendor, at_top(f'.file 1 "{path}"', vendor), 0),
                (vendor, f'source_filename = "{path}"\n{debug}{libraries}{options}', 0),
            ]
        for vendor, source, status in cases:
            with self.subTest(source):
                self.compile_traced(["-e", "trace=%file"], source, vendor.arch).check(status)
                self.assertIn("kiln-worker", self.trace.read_text())
                self.assertNotIn(path.name, self.trace.read_text())

    def test_assembler_may_not_be_a_script(self) -> None:
        script = self.write("ptxas", f'#!/bin/sh\nexec {tools.old_ptxas()} "$@"\n')
        script.chmod(0o755)
        finished = self.kiln("targets", "--ptxas", f"old={script}")
        self.assertIn("is a script", finished.stderr)
        self.assertNotEqual(finished.status, 0)
        self.kiln("targets", "--ptxas", f"old={tools.old_ptxas()}").check()


class ProcessTest(SandboxTest):
    def start(self, command: list[str], **options) -> tuple[subprocess.Popen[str], str]:
        """A running kilnd, or its tracer, and what it said before it listened."""
        started = self.enterContext(
            subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)
        )
        self.addCleanup(started.terminate)
        said = ""
        for line in started.stderr:
            if "listening on" in line:
                return started, said
            said += line
        self.fail(said)

    def test_worker_inherits_nothing_and_each_thread_is_filtered(self) -> None:
        kilnd = str(self.install.program("kilnd"))
        with self.secret.open() as secret:
            server, said = self.start(
                [kilnd, "--listen", "127.0.0.1:0", "--workers", "1", "--no-cache"],
                stdin=secret,
                pass_fds=[secret.fileno()],
                env=install.environment({"PASSWORD": SECRET}),
            )
        self.assertNotIn("lacks", said)
        self.assertIn(SECRET, Path(f"/proc/{server.pid}/environ").read_text())
        [pid] = process.children(server.pid)
        worker = Path(f"/proc/{pid}")
        self.assertEqual((worker / "environ").read_text(), "")
        files = [re.sub(r"\d+", "N", os.readlink(fd)) for fd in (worker / "fd").iterdir()]
        output = "/memfd:kiln-output (deleted)"
        self.assertCountEqual(files, ["/dev/null", output, output, "socket:[N]", "/proc/N/statm"])

        def filters(task: Path) -> int:
            return int(re.search(r"Seccomp_filters:\s(\d+)", (task / "status").read_text())[1])

        inherited = filters(Path("/proc/self"))
        self.assertEqual({filters(task) for task in (worker / "task").iterdir()}, {inherited + 1})

    def test_no_worker_outlives_its_server(self) -> None:
        server = self.enterContext(Server(workers=2))
        call = server.stub.Compile.future(request(modules.HANGS, AMD.arch))
        workers = server.workers()
        self.assertEqual(len(workers), 2)
        process.wait_for("a job", lambda: max(map(process.cpu_seconds, workers)) > 0.4)
        os.kill(server.pid, signal.SIGKILL)
        process.wait_for("the workers to end", lambda: not any(map(process.is_alive, workers)))
        self.assertIsNotNone(call.exception())

    def test_nothing_is_missing_here(self) -> None:
        server = self.enterContext(Server())
        status = server.stub.GetStatus(compiler_pb2.GetStatusRequest())
        self.assertFalse(status.workers.missing_sandbox)

    def test_kernel_without_a_sandbox(self) -> None:
        kernels = {
            "Landlock": NO_LANDLOCK,
            "seccomp": NO_SECCOMP,
            "Landlock and seccomp": NO_LANDLOCK + NO_SECCOMP,
        }
        flags = ["--workers", 1, "--no-cache", "--allow-unauthenticated", "--listen"]
        # So that a kilnd which fails to refuse cannot listen either.
        no_bind = ["-e", "inject=bind:error=EACCES"]
        for missing, faults in kernels.items():
            with self.subTest(missing):
                # With -D the tracer is no parent, and the signal reaches kilnd.
                _, said = self.start(self.traced(["-D", *faults], "kilnd", *flags, "127.0.0.1:0"))
                self.assertIn(f"warning: this kernel lacks {missing},", said)

                beyond = self.traced(faults + no_bind, "kilnd", *flags, "0.0.0.0:0")
                refused = process.run(beyond).check(COMMAND_LINE_AT_FAULT)
                self.assertRegex(refused.stderr, f"error: .*lacks {missing},.*--allow-no-sandbox")
                allowed = process.run([*beyond, "--allow-no-sandbox"])
                self.assertRegex(allowed.stderr, "(?s)warning: this kernel lacks.*cannot listen")

    def test_failure_to_enter_the_sandbox_is_not_taken_for_its_lack(self) -> None:
        fault = ["-e", "inject=landlock_restrict_self:error=ENOMEM"]
        finished = self.compile_traced(fault, AMD.simple(), AMD.arch)
        self.assertIn("entering Landlock", finished.stderr)
        self.assertFalse(finished.output)
        self.compile_traced([], AMD.simple(), AMD.arch).check()


if __name__ == "__main__":
    junit.main()
