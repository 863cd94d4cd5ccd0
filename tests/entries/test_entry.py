from dataclasses import replace

import pytest

from rematch_git.entries.entry import Entry, Evidence, Guard, id_fault
from rematch_git.entries.policy import Policy
from rematch_git.sessions.predicate import Trigger

ENTRY = Entry("use-pnpm", "Use pnpm at the café.", Trigger(("install", "add"), ("a", "b")), "npm", ("x", "y"))


def test_versions_never_change_because_counters_are_filed_under_them():
    assert (Entry("a", "Use pnpm.").version, ENTRY.version) == ("7313cee8", "4e218ef1")


@pytest.mark.parametrize(
    "change",
    [
        {"pinned": True},
        {"branch": "fix"},
        {"evidence": (Evidence("abc", 1),)},
        {"domain": "web", "reason": "Two lock files."},
        {"text": "  Use pnpm\r\n at the\u00a0cafe\u0301.\n"},
        {"trigger": Trigger(("Add", "install", "add"), ("b", "a"))},
        {"cues": ("Y", "x")},
    ],
)
def test_pin_scope_evidence_order_and_whitespace_keep_the_version(change):
    assert replace(ENTRY, **change).version == ENTRY.version


@pytest.mark.parametrize(
    "change",
    [
        {"text": "Use yarn at the café."},
        {"trigger": Trigger(("install",), ("a", "b"))},
        {"trigger": Trigger(("install", "add"), ("a",))},
        {"redirect_class": "other"},
        {"cues": ("x",)},
        {"families": ("gpt",)},
        {"guard": Guard(command="npm")},
        {"procedure": "First this."},
        {"script": "pnpm i"},
    ],
)
def test_what_an_entry_says_and_when_it_applies_make_a_new_version(change):
    assert replace(ENTRY, **change).version != ENTRY.version


@pytest.mark.parametrize("entry_id", ["use-pnpm", "a", "9_x", "a" * 64, "console"])
def test_a_portable_file_name_is_an_id(entry_id):
    assert id_fault(entry_id) is None


@pytest.mark.parametrize(
    "entry_id", ["", "Use", "a b", "../a", "-a", "a.b", "é", "a\n", "a" * 65, "nul", "com1"]
)
def test_anything_else_is_no_id(entry_id):
    assert id_fault(entry_id)


def test_a_domain_is_the_entrys_own_or_the_most_specific_that_covers_its_paths():
    policy = Policy(domains={"web": ("web/**",), "web.forms": ("web/forms/**",)})
    forms = Entry("a", "A.", Trigger(paths=("web/forms/*.tsx",)))
    assert (policy.domain_of(forms), policy.top_domain_of(forms)) == ("web.forms", "web")
    assert policy.top_domain_of(replace(forms, domain="db.sql")) == "db"
    assert policy.top_domain_of(ENTRY) == ""
