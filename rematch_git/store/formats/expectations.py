"""Reads and writes the `expect` key of an entry or an admission."""

import json
from collections.abc import Mapping

from rematch_git.base.errors import RematchError
from rematch_git.base.problems import BadFile
from rematch_git.expectations.forms import Expectation, Faulty
from rematch_git.sessions.steps import Action
from rematch_git.store.formats.documents import YamlDocument, missing, read_document
from rematch_git.store.formats.globs import glob_fault
from rematch_git.store.formats.yaml_text import Inline


def parse_expectation(data: bytes, path: str) -> Expectation:
    """Read only the expectation of an entry's file. The file may have any name, and may lack `text`."""
    document = read_document(data, path, "entry")
    if ("text",) not in document.lines:
        document.problems = [p for p in document.problems if p != document.problem((), missing("text"))]
    document.valid_values()
    if expectation := expectation_in(document):
        return expectation
    raise BadFile(
        document.problem((), "the entry has no `expect`; add one, such as `never: {run: npm install}`")
    )


def checked_expectation(fields: Mapping[str, object]) -> Expectation:
    """Make an expectation from its fields, checking them as if they stood in an entry's file."""
    try:
        return parse_expectation(
            json.dumps({"expect": fields}, ensure_ascii=False).encode(errors="replace"), ""
        )
    except BadFile as error:
        raise RematchError(error.problem.message) from None


def expectation_in(document: YamlDocument) -> Expectation | None:
    if ("expect",) not in document.lines:
        return None
    try:
        expectation = Expectation.of(document.values.get("expect", {}))
    except Faulty as fault:
        raise BadFile(document.problem(("expect", *fault.place), str(fault))) from None
    for key, pattern in expectation.patterns.items():
        for index, glob in enumerate(pattern.values if pattern.action in (Action.EDIT, Action.READ) else ()):
            if cause := glob_fault(glob):
                raise BadFile(document.problem(("expect", key, pattern.action.value, index), cause))
        globs = (
            g for each in pattern.others if each.action in (Action.EDIT, Action.READ) for g in each.values
        )
        if cause := next(filter(None, map(glob_fault, globs)), None):
            raise BadFile(document.problem(("expect", key, "or"), cause))
    return expectation


def expectation_fields(expectation: Expectation | None) -> dict[str, object]:
    """Return the expectation's fields for YAML, with each pattern on one line."""
    fields = expectation.fields() if expectation else {}
    return {key: Inline(part) if isinstance(part, Mapping) else part for key, part in fields.items()}
