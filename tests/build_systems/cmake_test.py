"""The CMake package, with real CMake."""

from tests.build_systems.project import ProjectTest, with_cpu_plugin
from tests.e2e.harness import warm_server
from tests.support import binaries, junit, process, tools
from tests.support.install import REPOSITORY, Install


class CMakeTest(ProjectTest):
    @classmethod
    def setUpClass(cls):
        cls.prefix = Install().program("kiln").resolve().parents[1]

    def setUp(self):
        super().setUp()
        self.project = self.copy_example("cmake", "my project")
        self.output = self.folder / "build here"

    def cmake(self, *arguments):
        env = {"PATH": "/usr/bin:/bin"}
        return process.run(["cmake", *arguments], env=env)

    def configure(self, generator="Ninja"):
        places = ["-S", self.project, "-B", self.output, f"-DCMAKE_PREFIX_PATH={self.prefix}"]
        return self.cmake(*places, "-G", generator)

    def configure_kernels(self, arguments):
        (self.project / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.20)
            project(test NONE)
            find_package(Kiln REQUIRED)
            kiln_add_kernels(kernels {arguments})
        """)
        return self.configure()

    def build(self, target):
        return self.cmake("--build", self.output, "--target", target)

    def assert_follows_the_header(self, generator):
        self.configure(generator).check()
        self.assertIn("Compiling fill", self.build("embed").check().stdout)
        self.assert_embeds(self.output / "embed", "0x1234")
        self.assertNotIn("Compiling", self.build("embed").check().stdout)
        self.set_marker(self.project, "0x5678")
        self.build("embed").check()
        self.assert_embeds(self.output / "embed", "0x5678")

    def test_ninja_rebuilds_after_a_header_changes(self):
        self.assert_follows_the_header("Ninja")

    def test_make_rebuilds_after_a_header_changes(self):
        self.assert_follows_the_header("Unix Makefiles")

    def test_a_build_folder_with_signs_that_make_needs_escaped(self):
        for generator in ["Ninja", "Unix Makefiles"]:
            self.set_marker(self.project, "0x1234")
            self.output = self.folder / generator / "label=linux/a%2Fb"
            self.assert_follows_the_header(generator)

    def test_a_command_of_ones_own_in_such_a_folder(self):
        self.output = self.folder / "label=linux"
        (self.project / "CMakeLists.txt").write_text("""
            cmake_minimum_required(VERSION 3.20)
            project(test NONE)
            find_package(Kiln REQUIRED)
            set(made "${CMAKE_BINARY_DIR}/fill.s")
            add_custom_command(OUTPUT "${made}" DEPFILE "${made}.d" VERBATIM
              COMMAND Kiln::kiln compile "${CMAKE_SOURCE_DIR}/fill.cu" --arch gfx942 --emit asm
                      -o "${made}" -MD -MF "${made}.d")
            add_custom_target(own DEPENDS "${made}")
        """)
        self.configure("Unix Makefiles").check()
        self.build("own").check()
        self.set_marker(self.project, "0x5678")
        self.build("own").check()
        self.assertIn("0x5678", (self.output / "fill.s").read_text())

    def test_the_client_is_an_imported_target(self):
        self.configure().check()
        self.build("jit").check()
        module = (REPOSITORY / "examples/saxpy.ll").read_bytes()
        made = process.run([self.output / "jit", warm_server().address, "sm_90"], stdin=module)
        self.assertEqual(made.check().output, self.compile(module, "sm_90").binary)

    def test_containers_macros_folders_and_options(self):
        (self.project / "marker.h").unlink()
        self.write("my project/more/marker.h", "#define MARKER (BASE + 1)\n")
        self.configure_kernels("""
            SOURCES fill.cu ARCHITECTURES sm_80 sm_90 gfx90a:xnack+ EMIT fatbin bundle asm WITH_PTX
            INCLUDE_DIRECTORIES more COMPILE_DEFINITIONS BASE=0x4320
            COMPILE_OPTIONS --max-registers 40
        """).check()
        self.build("all").check()
        made = self.output / "kernels.kiln"
        self.assertIn(".maxnreg 40", (made / "fill.sm_80.ptx").read_text())
        self.assertIn("0x4321", (made / "fill.gfx90a_xnack+.s").read_text())
        listing = tools.cuobjdump((made / "fill.fatbin").read_bytes(), "-lelf", "-lptx")
        self.assertRegex(listing, r"(?s)sm_80.cubin.*sm_90.cubin.*\.ptx")
        self.assertIn(b"gfx90a:xnack+", (made / "fill.bundle").read_bytes())

    def test_lists_are_read_as_by_cmakes_own_commands(self):
        self.write("my project/marker.h", "#define MARKER (0x4300 + A + B + C + D)\n")
        self.configure_kernels("""
            SOURCES fill.cu ARCHITECTURES gfx942 EMIT asm
            COMPILE_DEFINITIONS -DA=1 $<0:A=9> "$<1:B=2;C=4>" "D=(0,32>>2)"
            INCLUDE_DIRECTORIES $<0:absent> $<0:too> COMPILE_OPTIONS $<0:--absent>
        """).check()
        self.build("all").check()
        self.assertIn("0x430f", (self.output / "kernels.kiln/fill.gfx942.s").read_text())

    def test_a_build_folder_behind_a_link(self):
        (self.folder / "deep/er").mkdir(parents=True)
        self.output.symlink_to("deep/er")
        self.assert_follows_the_header("Ninja")

    def test_a_linked_module_is_an_input(self):
        self.write("my project/k.cl", "int f(); kernel void k(global int* p) { *p += f(); }")
        library = self.write("my project/f.ll", "define i32 @f() { ret i32 4660 }")
        self.configure_kernels("SOURCES k.cl LINK_MODULES f.ll ARCHITECTURES sm_90").check()
        for value in ["0x1234", "0x5678"]:
            library.write_text(f"define i32 @f() {{ ret i32 u{value} }}")
            self.build("all").check()
            binary = (self.output / "kernels.kiln/k.sm_90.cubin").read_bytes()
            self.assertIn(value, binaries.instructions(binary))

    def test_objects_and_an_installed_plugins_architecture(self):
        self.prefix = with_cpu_plugin(self.folder / "kiln")
        saxpy = REPOSITORY / "examples/saxpy.txtpb"
        self.configure_kernels(f"""
            SOURCES {saxpy} ARCHITECTURES cpu)
            kiln_add_kernels(objects SOURCES {saxpy} ARCHITECTURES sm_90 gfx942 EMIT object
        """).check()
        self.build("all").check()
        made = sorted(self.output.glob("*.kiln/*"))
        names = ["saxpy.cpu.elf", "saxpy.gfx942.o", "saxpy.sm_90.o"]
        self.assertEqual([each.name for each in made], names)
        for each in made:
            self.assertIn("REL", binaries.header(each.read_bytes())["Type"])

    def test_mistakes_are_named(self):
        for arguments, words in [
            ("fill.cu", "unknown arguments: fill.cu"),
            ("SOURCES fill.cu", "needs SOURCES and ARCHITECTURES"),
            ("SOURCES fill.cu ARCHITECTURES sm_90 EMIT cubin", "EMIT has 'cubin'"),
            ("SOURCES fill.cu ARCHITECTURES 90", "'90' is no architecture"),
            ("SOURCES fill.cu ARCHITECTURES gfx942 EMIT fatbin", "holds gfx942"),
            ("SOURCES fill.cu a/fill.ll ARCHITECTURES sm_90", "are called fill"),
        ]:
            self.assertIn(words, self.configure_kernels(arguments).check(1).stderr)


if __name__ == "__main__":
    junit.main()
