"""docs/formats.md against the code."""

import re
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

import pytest

from rematch_git.entries.policy import Policy
from rematch_git.entries.rows import decode_row
from rematch_git.store.formats.decision_files import decision_name, parse_decision
from rematch_git.store.formats.documents import schema_of
from rematch_git.store.formats.entry_files import parse_entry
from rematch_git.store.formats.history_files import CheckFacts, history_path, parse_history
from rematch_git.store.formats.policy_file import parse_policy

PAGE = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", PAGE, re.MULTILINE | re.DOTALL))


def example(section):
    block = re.search(r"```\w+\n(.*?)```", SECTIONS[section], re.DOTALL)[1]
    return block.encode(), block.splitlines()[0].removeprefix("# ")


def test_the_examples_are_valid():
    assert parse_entry(*example("Entry")).cues == ("pnpm", "npm")
    assert example("Decision")[1].endswith(decision_name(parse_decision(*example("Decision"))))
    assert parse_policy(*example("Policy"))[1] == []
    assert decode_row(example("Sidecar row")[0]).results[0].recurrence == (1,)


@pytest.mark.parametrize("kind", ["entry", "decision", "policy"])
def test_every_key_is_described(kind):
    described = set(re.findall(r"`(\w+)[`.]", SECTIONS[kind.title()]))
    assert schema_of(kind)["properties"].keys() - described - {"format"} == set()


def test_the_example_of_shared_history_is_valid_and_every_key_is_described():
    body = example("Shared history")[0]
    found = parse_history(body, history_path(datetime.now(UTC), body))
    assert found.sessions[0].others == {found.facts[0].check: ("broken", "broken")}
    assert set(CheckFacts.__struct_fields__) <= set(re.findall(r"`(\w+)`", SECTIONS["Shared history"]))


def test_the_defaults_are_the_policys():
    defaults = {}
    for key, value in asdict(Policy()).items():
        parts = (
            {f"{key}.{name}": part for name, part in value.items()}
            if isinstance(value, dict)
            else {key: value}
        )
        defaults |= {name: str(part) for name, part in parts.items()}
    assert dict(re.findall(r"^\| `([\w.]+)` \| `(.*?)` \|", SECTIONS["Policy"], re.MULTILINE)) == defaults
