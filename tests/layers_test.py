"""The tables of docs/architecture.md say which folder may use which."""

import re
import unittest

from cli import SOURCE

PAGE = (SOURCE / "docs/architecture.md").read_text()


def layers(heading):
    """The row of each folder in the first column of a table."""
    rows = PAGE.split(f"| {heading} |")[1].split("\n\n")[0].splitlines()[2:]
    return {folder: number for number, row in enumerate(rows) for folder in re.findall(r"`(\w+)/`", row.split("|")[1])}


class Layers(unittest.TestCase):
    def assert_ordered(self, prefix, rows):
        includes = [(path, folder, used) for folder in rows for path in (SOURCE / prefix / folder).rglob("*.*")
                    for used in re.findall(rf'#include "{prefix}(\w+)/', path.read_text())]
        self.assertTrue(includes)
        self.assertEqual([(str(path), used) for path, folder, used in includes if rows[used] > rows[folder]], [])

    def test_the_tree(self):
        self.assert_ordered("", layers("Folder"))

    def test_sim(self):
        rows = layers("In `sim/`")
        self.assertCountEqual(rows, [path.name for path in (SOURCE / "sim").iterdir() if any(path.glob("*"))])
        self.assert_ordered("sim/", rows)


if __name__ == "__main__":
    unittest.main()
