"""With Kiln switched on, what worked in Triton goes on working."""

import os
import shutil
import socket

from tests.bench import machine_code
from tests.support import daemon, junit, process, tools
from tests.support.install import REPOSITORY
from tests.support.redis import Redis
from tests.support.server import Server
from tests.triton.harness import PRELUDE, TritonTest

# Saves what Triton alone has for each kernel of `compiles`, after what it has with Kiln.
BOTH_WAYS = """
    for switch, who in [(kiln.triton.enable, "kiln"), (kiln.triton.disable, "triton")]:
        switch()
        for name, compile_it in compiles.items():
            save(compile_it(), f"{name}.{who}")
"""


class CacheTest(TritonTest):
    def without_kiln(self, **more):
        """The variables of a machine that has only the wheel, and whose server is down."""
        port = daemon.Port()
        self.addCleanup(port.close)
        nothing = {"KILN_HOME": self.folder / "no-kiln", "KILN_CACHE_DIR": self.folder / "no-cache"}
        return nothing | {"KILN_SERVER": port.address} | more

    def test_a_hit_needs_no_server_and_a_miss_says_that_there_is_none(self):
        self.run_triton("save(axpy(), 'first')")
        finished = self.run_triton(
            """
            save(axpy(), "second")
            try:
                axpy(num_warps=2)
            except kiln.ServiceError as error:
                print(error.status)
            """,
            **self.without_kiln(),
        )
        self.assertEqual((finished.stdout, finished.stderr), ("UNAVAILABLE\n", ""))
        self.assertTrue(self.is_kilns("second"))
        self.assertEqual(self.key("first"), self.key("second"))

    def test_a_silent_server_does_not_keep_a_hit_waiting(self):
        self.run_triton("save(axpy(), 'first')")
        silent = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        program = """
            import time
            triton.runtime.cache.triton_key()
            start = time.monotonic()
            save(axpy(), "second")
            print(time.monotonic() - start)
        """
        self.assertLess(float(self.run_triton(program, KILN_SERVER=address).stdout), 15)
        self.assertEqual(self.key("first"), self.key("second"))

    def test_tritons_compiler_is_the_fallback_and_keeps_to_its_own_keys(self):
        compiles = "compiles = {'a': axpy, 'b': lambda: axpy(num_warps=2)}\nif True:" + BOTH_WAYS
        # It has never met a server.
        finished = self.run_triton(compiles, **self.without_kiln(KILN_FALLBACK_LOCAL=1))
        self.assertEqual(finished.stderr.count("RuntimeWarning: Kiln is out of reach"), 1)
        self.assertEqual(self.key("b.kiln"), self.key("b.triton"))
        self.assertFalse(self.is_kilns("b.kiln"))

        # It has met one, which goes down between two kernels.
        down = self.without_kiln(KILN_FALLBACK_LOCAL=1)
        self.run_triton(
            f"""
            client = kiln.Client("{self.server.address}")
            kiln.triton.enable(client)
            save(axpy(), "before")
            vars(client).update(vars(kiln.Client()))
            save(axpy(num_warps=8), "during")
            save(axpy(), "hit")
            """,
            **down,
        )
        self.assertEqual(list(map(self.is_kilns, ["before", "during", "hit"])), [True, False, True])

        self.run_triton(compiles.replace("num_warps=2", "num_warps=8"))
        self.assertEqual(self.key("during"), self.key("b.triton"))
        for name in "ab":
            self.assertTrue(self.is_kilns(f"{name}.kiln"))
            self.assertFalse(self.is_kilns(f"{name}.triton"))

    def test_an_upgrade_of_the_server_changes_the_key(self):
        with Server() as upgraded:
            printed = self.run_triton(f"""
                client = kiln.Client()
                kiln.triton.enable(client)
                before = axpy().hash
                vars(client).update(vars(kiln.Client("{upgraded.address}")))
                axpy(num_stages=1)
                print(axpy().hash != before)
            """)
        self.assertEqual(printed.stdout, "True\n")

    def test_the_same_kernel_hits_from_another_folder(self):
        self.server = self.enterContext(Server(cache=True))
        for name in ["here", "elsewhere"]:
            (self.folder / name).mkdir()
            shutil.copy(REPOSITORY / "tests/triton/triton_kernels.py", self.folder / name)
        architectures = ["sm_80", "gfx942"] if os.environ["RELEASE"] == "3.6" else ["sm_80"]
        self.run_triton(f"""
            import runpy
            for name in ["here", "elsewhere"]:
                triton.knobs.cache.dir = name + "/cache"
                cases = runpy.run_path(str(pathlib.Path(name, "triton_kernels.py").resolve()))
                for arch in {architectures}:
                    save(compile_case(cases["CASES"]["softmax"], TARGETS[arch]), arch)
        """)
        self.assertEqual(self.server.counts().hits, len(architectures))
        for arch in architectures:
            self.assertIn(b"triton_kernels.py", self.saved(arch))

    def test_so_does_one_whose_assertion_names_its_file(self):
        self.server = self.enterContext(Server(cache=True))
        for name in ["here", "elsewhere"]:
            (self.folder / name).mkdir()
            self.write(
                f"{name}/prüfung.py",
                "import triton, triton.language as tl\n"
                "@triton.jit\ndef check(p):\n    tl.device_assert(tl.load(p) > 0)\n",
            )
        self.run_triton("""
            import runpy
            for path in pathlib.Path.cwd().glob("*/prüfung.py"):
                triton.knobs.cache.dir = str(path.parent / "cache")
                case = runpy.run_path(str(path))["check"], ["*i32"], {}, 1
                save(compile_case(case, TARGETS["sm_80"], debug=True), "k")
        """)
        self.assertEqual(self.server.counts().hits, 1)
        self.assertIn("prüfung.py\0".encode(), self.saved("k"))

    def test_behind_tritons_remote_cache_in_the_farms_redis(self):
        # As docs/triton.md has it.
        users = "user default on nopass ~triton:* -@all +mget +set\n"
        users += "user kiln on >secret ~kiln:* +ping +select +get +getex +set +del +pexpire +eval\n"
        users_file = self.write("users.acl", users)
        redis = self.enterContext(Redis("--aclfile", users_file))
        url = f"redis://kiln:secret@{redis.address}"
        self.server = self.enterContext(Server("--redis", url, cache=True))
        (self.folder / "client").mkdir()
        for name in ["redis", "async_timeout"]:
            (self.folder / "client" / name).symlink_to(tools.triton_wheels() / name)
        remote = {
            "TRITON_CACHE_MANAGER": "triton.runtime.cache:RemoteCacheManager",
            "TRITON_REMOTE_CACHE_BACKEND": "triton.runtime.cache:RedisRemoteCacheBackend",
            "TRITON_REDIS_HOST": "127.0.0.1",
            "TRITON_REDIS_PORT": redis.port,
            "PYTHONPATH": f"{self.release.variables['PYTHONPATH']}:{self.folder}/client",
        }
        self.run_triton("save(axpy(), 'first')", TRITON_CACHE_DIR="first-machine", **remote)
        down = self.without_kiln(TRITON_CACHE_DIR="second-machine", **remote)
        self.run_triton("save(axpy(), 'second')", **down)
        self.assertTrue(self.is_kilns("second"))

        with self.assertRaisesRegex(AssertionError, "NOPERM"):
            redis.run("SET", "kiln:v1:result:0", "poison")
        redis.run("SET", "triton:0", "its own")
        # Kiln's own entry is in that Redis too.
        self.server = self.enterContext(Server("--redis", url, cache=True))
        self.run_triton("axpy()", TRITON_CACHE_DIR="third-machine")
        self.assertEqual(self.server.counts().hits, 1)


class LeftToTritonTest(TritonTest):
    def assert_left(self, compiles, words, **variables):
        """Each of `compiles` is Triton's, under Triton's key, and one warning has the `words`."""
        program = f"compiles = dict(enumerate([{', '.join(f'lambda: {c}' for c in compiles)}]))"
        finished = self.run_triton(f"{program}\nif True:{BOTH_WAYS}", **variables)
        self.assertEqual(finished.stderr.count("RuntimeWarning: "), 1, finished.stderr)
        self.assertIn(words, finished.stderr)
        for number in range(len(compiles)):
            self.assertEqual(self.key(f"{number}.kiln"), self.key(f"{number}.triton"))
            self.assertFalse(self.is_kilns(f"{number}.kiln"))

    def test_a_chip_that_kiln_lacks(self):
        self.assert_left(["axpy('sm_70')", "axpy('sm_70', num_warps=2)"], "code for sm_70")

    def test_a_setting_that_kiln_lacks(self):
        self.assert_left(["axpy(ptx_options='-O1')"], "nothing like ptx_options")

    def test_what_kiln_refuses(self):
        self.assert_left(["axpy()"], "no assembler named 'none'", KILN_TRITON_ASSEMBLER="none")

    def test_an_unknown_release(self):
        program = """
            import triton
            triton.__version__ = "3.99.0"
            import kiln.triton
            kiln.triton.enable()
        """
        program = program.replace(12 * " ", "") + PRELUDE + "save(axpy(), 'k')"
        finished = self.run_program(program, **self.variables()).check()
        self.assertEqual(finished.stderr.count("Triton 3.99.0 compiles on its own"), 1)
        self.assertFalse(self.is_kilns("k"))

    def test_what_neither_can_assemble_is_the_error_that_the_autotuner_expects(self):
        finished = self.run_triton("""
            import triton.language as tl

            @triton.jit
            def wrong(p):
                text: tl.constexpr = "no.such.instruction $0, $1;"
                x = tl.load(p)
                tl.store(p, tl.inline_asm_elementwise(text, "=r,r", [x], tl.int32, True, 1))

            try:
                compile_case((wrong, ["*i32"], {}, 1), TARGETS["sm_80"])
            except triton.runtime.errors.PTXASError:
                print("skipped")
        """)
        self.assertEqual((finished.stdout.split()[-1], finished.stderr), ("skipped", ""))

    def test_an_old_driver_gets_tritons_assembler(self):
        source = self.write("driver.c", "int cuDriverGetVersion(int* v) { *v = 12080; return 0; }")
        clang = [tools.llvm("clang"), "-shared", "-fuse-ld=lld", source]
        process.run([*clang, "-o", self.folder / "libcuda.so.1"]).check()
        finished = self.run_triton("save(axpy(), 'k')", LD_LIBRARY_PATH=self.folder)
        self.assertIn("CUDA 13", finished.stderr)
        self.assertFalse(self.is_kilns("k"))


class ProgramsTest(TritonTest):
    def test_the_variable_is_enough_and_reaches_the_processes_of_a_pool(self):
        venv = [self.python, "-m", "venv", "--without-pip", "--system-site-packages", "venv"]
        process.run(venv, cwd=self.folder, env={}).check()
        [packages] = self.folder.glob("venv/lib/python3.??/site-packages")
        for name in ["kiln", "kiln.pth", "_kiln_autoload.py"]:
            (packages / name).symlink_to(REPOSITORY / "services/python" / name)
        self.python = self.folder / "venv/bin/python"
        program = PRELUDE.replace(", kiln.triton", "")
        pools = """
import concurrent.futures, multiprocessing

def work(name, warps):
    save(axpy(num_warps=warps), name)

if __name__ == "__main__":
    work("parent", 1)
    for way, warps in [("spawn", 2), ("fork", 8)]:
        with concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context(way)) as pool:
            pool.submit(work, way, warps).result()
"""
        self.run_program(program + pools, **self.variables(KILN_SERVER="")).check()
        self.assertTrue(all(map(self.is_kilns, ["parent", "spawn", "fork"])))
        self.run_program(program + "save(axpy(), 'k')", **self.variables(KILN_TRITON="no")).check()
        self.assertFalse(self.is_kilns("k"))

    def test_a_jitted_function_goes_to_kiln_and_can_fall_back(self):
        self.run_triton("""
            from unittest import mock
            import triton.language as tl

            driver = mock.Mock()
            driver.get_current_target.return_value = TARGETS["sm_80"]
            triton.runtime.driver.set_active(driver)

            @triton.jit
            def fill(p):
                tl.store(p, 1.0)

            tensor = triton.runtime.jit.MockTensor(tl.float32)
            save(fill.warmup(tensor, grid=(1,)), "taken")
            kiln.triton.enable(assembler="none")
            save(fill.warmup(tensor, grid=(1,), num_warps=1), "refused")
        """)
        self.assertEqual([self.is_kilns("taken"), self.is_kilns("refused")], [True, False])

    def test_the_programs_own_hook_sees_kilns_stages(self):
        printed = self.run_triton("""
            def hook(backend=None, stages=None, *rest):
                if backend is None:
                    return "key", "hash"
                assemble = stages["cubin"]
                stages["cubin"] = lambda *given: print("assembling") or assemble(*given)

            triton.knobs.runtime.add_stages_inspection_hook = hook
            save(axpy(), "k")
        """)
        self.assertEqual(printed.stdout, "assembling\n")
        self.assertTrue(self.is_kilns("k"))

    def test_the_recipe_for_kiln_ptxas(self):
        self.server = self.enterContext(Server(cache=True))
        architectures = ["sm_80", "sm_100", "sm_120"]
        for name, ptxas, rounds in [
            ("real", tools.cuda("ptxas"), 1),
            ("kiln", self.install.program("kiln-ptxas"), 2),
        ]:
            self.run_triton(
                f"for arch in {architectures * rounds}: save(axpy(arch), arch + '.{name}')",
                KILN_TRITON=0,
                TRITON_PTXAS_PATH=ptxas,
                TRITON_PTXAS_BLACKWELL_PATH=ptxas,
                TRITON_ALWAYS_COMPILE=1,
            )
        for arch in architectures:
            read = machine_code.read_cubin
            self.assertEqual(read(self.saved(f"{arch}.kiln")), read(self.saved(f"{arch}.real")))
        self.assertEqual(self.server.counts().hits, len(architectures))


if __name__ == "__main__":
    junit.main()
