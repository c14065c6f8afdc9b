"""A copy of an example project, outside Kiln's workspace."""

import shutil

from tests.e2e.harness import KilnTest
from tests.support import binaries, process
from tests.support.install import REPOSITORY


class ProjectTest(KilnTest):
    def copy_example(self, name, destination="project"):
        source = REPOSITORY / "examples" / name
        return shutil.copytree(source, self.folder / destination, copy_function=shutil.copyfile)

    def set_marker(self, project, text):
        (project / "marker.h").write_text(f"#define MARKER {text}\n")

    def assert_embeds(self, program, marker):
        for vendor in ["nvidia", "amd"]:
            binary = process.run([program, vendor]).check().output
            self.assertEqual(binaries.is_cubin(binary), vendor == "nvidia")
            self.assertIn(marker, binaries.instructions(binary))
