import dataclasses
import json

import msgspec
import pytest

from rematch_git import Expectation
from rematch_git.expectations import forms as forms
from rematch_git.expectations.forms import Ban, Content, Faulty, Order, Pair
from rematch_git.replaying.treatment import rule_version
from rematch_git.shipped_files import SCHEMA
from rematch_git.store.formats.json_records import decode

BAN = {"never": {"run": "npm i"}, "when": {"run": ["pnpm i", "bun i"]}}
ORDER = {"after": {"edit": "*.go", "adds": "x'"}, "must": {"run": "make"}, "before": "end"}
PAIR = {"when": {"edit": "src/**"}, "must": {"edit": "tests/**"}, "enforce": "warn"}
CONTENT = {"when": {"run": "git commit"}, "holds": r"\d"}


@pytest.mark.parametrize(("fields", "form"), [(BAN, Ban), (ORDER, Order), (PAIR, Pair), (CONTENT, Content)])
def test_the_keys_choose_the_form_and_are_written_back_in_its_order(fields, form):
    expectation = Expectation.of(dict(reversed(fields.items())))
    assert type(expectation) is form
    assert json.dumps(expectation.fields()) == json.dumps(fields)
    assert decode(msgspec.json.encode(expectation), Expectation) == expectation


@pytest.mark.parametrize("name", ["entry.json", "decision.json"])
def test_the_schemas_have_the_keys_of_every_form(name):
    classes = filter(dataclasses.is_dataclass, vars(forms).values())
    schema = json.loads((SCHEMA / name).read_text())["properties"]["expect"]
    assert set(schema["properties"]) == {field.name for form in classes for field in dataclasses.fields(form)}


def test_an_expectation_in_a_proposal_that_0_2_0_kept_in_its_journal_opens():
    record = (
        b'{"never":null,"after":{"action":"edit","values":["*.go"],"adds":"x\'","unless":null},"when":null,'
        b'"must":{"action":"run","values":["make"],"adds":null,"unless":null},"before":"end","holds":null,'
        b'"enforce":"block"}'
    )
    assert decode(record, Expectation) == Expectation.of({**ORDER, "enforce": "block"})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("after", "expect lacks `must` and `before`: an order has must and before, and may have after"),
        ("must", "expect lacks `before` or `when`: an order has must and before, and may have after; a pair"),
        ("never must", "expect.must does not belong here: a ban has never, and may have when"),
        ("when must before", "expect.when does not belong here: an order has"),
    ],
)
def test_keys_that_make_no_form_are_refused_with_the_closest_forms(keys, message):
    with pytest.raises(Faulty) as raised:
        Expectation.of({key: {"run": "make"} for key in keys.split()})
    assert str(raised.value).startswith(message)


@pytest.mark.parametrize(
    ("expects", "version"), [([], "b52a737a"), ([BAN], "40e0b7b4"), ([BAN, ORDER, CONTENT], "0891fcb4")]
)
def test_a_rule_keeps_the_version_under_which_0_2_0_stored_its_replays(expects, version):
    assert rule_version("r12345", [Expectation.of(fields) for fields in expects]) == version
