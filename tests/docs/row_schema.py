"""Writes schema/row.json and schema/history.json from the classes of their lines."""

import json

import msgspec

from rematch_git.entries.rows import Row
from rematch_git.shipped_files import SCHEMA
from rematch_git.store.formats.history_files import Line


def _schema(line, title, folder):
    head = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": title,
        "description": f"One line of a file under {folder}.",
    }
    return json.dumps(head | msgspec.json.schema(line), indent=2) + "\n"


def row_schema():
    return _schema(Row, "rematch sidecar row", ".rematch/counters/")


def history_schema():
    return _schema(Line, "rematch shared history", ".rematch/history/")


if __name__ == "__main__":
    (SCHEMA / "row.json").write_text(row_schema(), encoding="utf-8")
    (SCHEMA / "history.json").write_text(history_schema(), encoding="utf-8")
