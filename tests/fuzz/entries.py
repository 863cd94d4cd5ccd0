"""Fuzz the entry loader: `python -m tests.fuzz.entries -max_total_time=180` (needs atheris).

An input is refused with a line and a cause, or gives an entry that can be written, edited and matched.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["rematch_git", "ruamel", "bracex"]):
    from rematch_git.base.problems import BadFile
    from rematch_git.sessions.predicate import matching_paths
    from rematch_git.shipped_files import ENTRIES
    from rematch_git.store.formats.entry_files import entry_bytes, parse_entry
    from rematch_git.store.formats.policy_file import parse_policy
    from rematch_git.store.formats.yaml_edits import edited

PATH = "entries/fuzzed.yaml"
SEEDS = [*ENTRIES.glob("*.yaml"), *(Path(__file__).parents[1] / "store/test_entry_files").glob("*.yaml")]
FORMS = [
    b"%YAML 1.2\n---\n? text\n: &a >-\n  x\nreason: *a\n...\n",
    b'{"text": "\\u00e9", cues: [a, !!str b], trigger: {paths: ["{a,b}/[c-d]{1..3}"]}}',
    b"text: x\r\npinned:\r\nbranch: a # b\r\n",
    b"caps:\n  kept_general: 1\ndomains: {a.b: [x]}\nentries_dir: a/b\nwithhold: 0.5\n",
]


def try_one(data):
    try:
        parse_policy(data, PATH)
        entry = parse_entry(data, PATH)
    except BadFile as error:
        assert error.problem.line >= 1 and error.problem.message
        return
    assert parse_entry(entry_bytes(entry), PATH) == entry
    matching_paths(entry.trigger.paths, ["src/a.py"])
    try:
        changed = edited(data, PATH, {"pinned": True, "branch": None, "scope": None})
    except BadFile:
        return
    after = parse_entry(changed, PATH)
    assert (after.version, after.pinned, after.branch) == (entry.version, True, None)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate([*FORMS, *(file.read_bytes() for file in SEEDS)]):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup(
            [*sys.argv, "-timeout=10", f"-artifact_prefix={tempfile.gettempdir()}/", corpus], try_one
        )
        atheris.Fuzz()
