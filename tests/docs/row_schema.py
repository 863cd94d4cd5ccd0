"""Writes schema/row.json and schema/history.json from the classes of their lines."""

import json

import msgspec

from rematch_git.entries.rows import Row
from rematch_git.shipped_files import SCHEMA
from rematch_git.store.formats.history_files import Line


def row_schema():
    head = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "rematch sidecar row",
        "description": "One line of a file under .rematch/counters/.",
    }
    return json.dumps(head | msgspec.json.schema(Row), indent=2) + "\n"


def history_schema():
    head = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "rematch shared history",
        "description": "One line of a file under .rematch/history/.",
    }
    return json.dumps(head | msgspec.json.schema(Line), indent=2) + "\n"


if __name__ == "__main__":
    (SCHEMA / "row.json").write_text(row_schema(), encoding="utf-8")
    (SCHEMA / "history.json").write_text(history_schema(), encoding="utf-8")
