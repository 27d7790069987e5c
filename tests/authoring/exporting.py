"""A card file and its sheet, for tests to edit."""

import csv
import io
import json

from authoring.driving_tools import tool
from cardfile.samples import write


def parsed(path):
    return json.loads(path.read_text("utf-8"))


def table_of(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


class Exported:
    """A card file and its CSV, which `rows` stands for until `bring_back` saves it."""

    def __init__(self, folder, **sections):
        self.file = write(folder, **sections)
        self.before = parsed(self.file)
        self.csv = self.file.with_suffix(".csv")
        done = tool("cards", "export", self.file)
        assert done.status == 0, done.err
        self.rows = table_of(self.csv)

    def set(self, row, heading, text):
        if heading not in self.rows[0]:
            self.rows = [[*cells, "" if at else heading] for at, cells in enumerate(self.rows)]
        self.rows[row - 1][self.rows[0].index(heading)] = text

    def bring_back(self, *arguments, encoding="utf-8", delimiter=","):
        with self.csv.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(self.rows)
        return tool("cards", "import", self.csv, *arguments)
