"""A hit runs no clang, and is never stale."""

import os
import shutil
import subprocess
import time
from pathlib import Path

from tests.e2e.harness import INPUT_AT_FAULT, KilnTest, warm_server
from tests.support import junit, process, tools
from tests.support.install import environment

SOURCE = '#include "value.h"\n__global__ void k(int* p) { *p = VALUE; }\n'


def value(number: int) -> str:
    return f"#define VALUE {number}\n"


class MemoryTest(KilnTest):
    def setUp(self) -> None:
        super().setUp()
        self.here = self.folder / "a"
        self.write("a/k.cu", SOURCE)
        self.env: dict[str, str] = {}

    def command(self, *flags: process.Argument) -> list[process.Argument]:
        command = ["compile", "k.cu", "--arch", "sm_90", "--emit", "asm", "-o", "k.ptx", "-v"]
        command += ["--server", warm_server().address]
        command += [] if "--cuda-path" in flags else ["--no-sdk"]
        return [*command, "--cache-dir", self.folder / "cache", *flags]

    def build(self, *flags: process.Argument) -> process.Finished:
        return self.install.kiln(*self.command(*flags), cwd=self.here, env=self.env)

    def check(self, number: int, *flags: process.Argument, runs_clang: bool) -> str:
        stderr = self.build(*flags).check().stderr
        self.assertRegex((self.here / "k.ptx").read_text(), rf"\b{number};")
        self.assertEqual(" clang " in stderr, runs_clang, stderr)
        return stderr

    def check_twice(self, number: int, *flags: process.Argument) -> None:
        self.check(number, *flags, runs_clang=True)
        self.check(number, *flags, runs_clang=False)

    def test_a_header_that_is_edited_within_the_second_and_keeps_its_time(self) -> None:
        header = self.write("a/value.h", "")
        for number in [1001, 1002, 1003]:
            header.write_text(value(number))
            os.utime(header, (1, 1))
            self.check_twice(number)
        header.write_text(value(1001))
        self.check(1001, runs_clang=False)
        self.check(1001, "--no-cache", runs_clang=True)
        header.unlink()
        self.build().check(INPUT_AT_FAULT)

    def test_an_old_header_that_is_edited_and_keeps_its_time(self) -> None:
        header = self.write("a/value.h", value(1001))
        before = header.stat()
        # From then on, only its stamp is looked at.
        time.sleep(3.1)
        self.check_twice(1001)
        header.write_text(value(1002))
        os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.check_twice(1002)

    def test_a_new_header_that_shadows_another(self) -> None:
        flags = ["-I", "first", "-I", "second"]
        for number, folder in enumerate(["second", "first", "."], 1001):
            self.write(f"a/{folder}/value.h", value(number))
            self.check_twice(number, *flags)

    def test_has_include(self) -> None:
        self.write(
            "a/value.h", f'#if __has_include("x/y.h")\n{value(1001)}#else\n{value(1002)}#endif'
        )
        self.check_twice(1002)
        self.write("a/x/y.h", "")
        self.check_twice(1001)

    def test_a_changed_link(self) -> None:
        for number in [1001, 1002]:
            self.write(f"{number}/value.h", value(number))
            (self.here / "include").unlink(missing_ok=True)
            (self.here / "include").symlink_to(self.folder / str(number))
            self.check_twice(number, "-Iinclude")

    def test_a_link_that_becomes_a_copy(self) -> None:
        self.write("a/value.h", '#include "one.h"\n#include "two.h"\n')
        text = (
            f"#pragma once\n#ifdef VALUE\n#undef VALUE\n{value(1002)}#else\n{value(1001)}#endif\n"
        )
        (self.here / "two.h").symlink_to(self.write("a/one.h", text))
        self.check_twice(1001)
        (self.here / "two.h").unlink()
        self.write("a/two.h", text)
        self.check_twice(1002)

    def test_a_header_that_is_written_during_the_compile(self) -> None:
        header = self.write("a/value.h", value(1001))
        slow = "constexpr int F(int n) { return n < 2 ? n : F(n - 1) + F(n - 2); }\n"
        slow += "".join(f"static_assert(F(22) > {i});\n" for i in range(20))
        self.write("a/k.cu", SOURCE + slow)
        words = [str(each) for each in [self.install.program("kiln"), *self.command()]]
        # Reading sets that time, if it is older than the file.
        os.utime(header, (1, 2))
        with subprocess.Popen(words, cwd=self.here, env=environment(), stderr=subprocess.DEVNULL):
            process.wait_for("its reading", lambda: header.stat().st_atime > 1)
            time.sleep(0.1)
            header.write_text(value(1002))
        self.build().check()
        self.check(1002, runs_clang=False)

    def test_the_date_and_the_time(self) -> None:
        for macro in ["__DATE__", "__TIME__", "__TIMESTAMP__"]:
            self.write("a/value.h", f"#define VALUE (1001 + 0 * sizeof {macro})\n")
            for _ in range(2):
                self.check(1001, runs_clang=True)

    def test_flags_and_the_environments_include_paths(self) -> None:
        for number, name in enumerate(["CPATH", "CPATH", "CPLUS_INCLUDE_PATH"], 1001):
            self.env = {name: str(self.write(f"{number}/value.h", value(number)).parent)}
            self.check_twice(number)
        self.write("a/value.h", "")
        for number in [1004, 1005]:
            self.check_twice(number, f"-DVALUE={number}")

    def test_a_changed_clang(self) -> None:
        self.write("a/value.h", value(1001))
        self.install = self.install.copy(self.folder / "copy")
        self.check_twice(1001)
        clang = self.install.root / "lib/kiln/inputs/libkiln_source.so"
        clang.unlink()
        clang.write_text("another")
        self.assertIn("damaged", self.build().stderr)

    def test_a_changed_sdk(self) -> None:
        headers = tools.cuda_headers() / "targets/x86_64-linux/include"
        for each in headers.iterdir():
            self.write("sdk/include/value.h", value(1001)).with_name(each.name).symlink_to(each)
        for number in [1001, 1002]:
            self.write("sdk/include/value.h", value(number))
            self.check_twice(number, "--cuda-path", self.folder / "sdk")

    def second_checkout(self) -> Path:
        self.here = Path(shutil.copytree(self.here, self.folder / "b"))
        return self.here

    def test_another_checkout_hits_and_gets_its_own_names(self) -> None:
        self.write("a/include/value.h", value(1001) + "#warning mind\n")
        self.check(1001, "-I", self.here / "include", "-MD", runs_clang=True)
        other = self.second_checkout()
        shutil.rmtree(self.folder / "a")
        flags = ["-I", other / "include", "-MD"]
        self.assertIn(
            f"{other}/include/value.h:2:2: warning", self.check(1001, *flags, runs_clang=False)
        )
        self.assertIn(f"{other}/include/value.h", (other / "k.d").read_text().split())
        self.write("b/include/value.h", value(1002))
        self.check_twice(1002, *flags)

    def test_an_absolute_include_stays_where_it_is(self) -> None:
        header = self.write("a/include/real.h", value(1001))
        self.write("a/include/value.h", f'#include "{header}"\n')
        self.check_twice(1001, "-I", self.here / "include")
        other = self.second_checkout()
        header.write_text(value(1002))
        self.check_twice(1002, "-I", other / "include")

    def test_debug_information_has_each_checkouts_own_folder(self) -> None:
        self.write("a/value.h", value(1001))
        self.check_twice(1001, "--line-info")
        other = self.second_checkout()
        self.check_twice(1001, "--line-info")
        self.assertIn(str(other), (other / "k.ptx").read_text())


if __name__ == "__main__":
    junit.main()
