from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import pytest

from rematch_git.base.hashes import short_hash
from rematch_git.entries.decision import Status
from rematch_git.entries.entry import Entry
from rematch_git.entries.gate import judge
from rematch_git.entries.library import Library
from rematch_git.entries.policy import Caps
from rematch_git.sessions.predicate import Trigger
from tests.entries.builders import START, day, decision, library

KEPT = Status.KEPT
INSTALL = Trigger(("install", "package"), ("*.json", "*.lock"))


def entry(name, **fields):
    """Its text and its predicate are unlike those of any other name."""
    text = f"Mind {short_hash(name, 40)}."
    return Entry(name, **{"text": text, "trigger": Trigger((name,)), **fields})


def several(count, status=Status.PROVISIONAL, **fields):
    prefix = f"{status}-{short_hash(repr(fields), 4)}"
    return [(entry(f"{prefix}-{n}", **fields), status) for n in range(count)]


def limit(candidate, *held, now=START, at=START, **caps):
    refusal = judge(candidate, library(*held, at=at), Caps(**caps), now)
    return refusal and refusal.limit


def test_one_predicate_is_admitted_once_a_day_however_it_is_spelled():
    first = entry("first", trigger=INSTALL)
    respelled = Trigger(("Packages", "installing"), ("*.lock", "*.json"))
    assert limit(entry("new", trigger=respelled), first) == "admissions_per_day"
    assert limit(entry("new", trigger=INSTALL), first, admissions_per_day=2) is None
    assert limit(entry("new", trigger=replace(INSTALL, paths=())), first) is None


def test_retiring_the_days_entry_does_not_free_its_predicate():
    first = entry("first", trigger=INSTALL)
    assert limit(entry("new", trigger=INSTALL), (first, Status.RETIRED)) == "admissions_per_day"


@pytest.mark.parametrize(
    ("admitted", "now", "refused"),
    [
        (datetime(2026, 3, 2, tzinfo=UTC), datetime(2026, 3, 2, 23, 59, 59, tzinfo=UTC), True),
        (datetime(2026, 3, 2, 23, 59, 59, tzinfo=UTC), datetime(2026, 3, 3, tzinfo=UTC), False),
        (START, datetime(2026, 3, 3, 8, tzinfo=timezone(timedelta(hours=9))), True),
        (START, datetime(2026, 3, 2, 17, tzinfo=timezone(timedelta(hours=-8))), False),
    ],
)
def test_the_day_is_the_utc_day(admitted, now, refused):
    found = limit(entry("new", trigger=INSTALL), entry("first", trigger=INSTALL), at=admitted, now=now)
    assert found == ("admissions_per_day" if refused else None)


def test_a_revival_uses_up_the_day_too():
    first = entry("first", trigger=INSTALL)
    revived = Library([first], [decision(first, at=day(-9)), decision(first, round=2)])
    assert judge(entry("new", trigger=INSTALL), revived, Caps(), START).limit == "admissions_per_day"


@pytest.mark.parametrize("relation", [{"id": "first"}, {"replaces": "first"}, {"sibling_of": "first"}])
def test_an_entry_is_no_twin_of_itself_its_parent_or_what_it_replaces(relation):
    first = entry("first")
    assert limit(replace(first, id="new"), first) == "duplicate"
    assert limit(replace(first, **{"id": "new", **relation}), first) is None


def test_the_eleventh_entry_on_trial_is_refused():
    assert limit(entry("new"), *several(9)) is None
    assert limit(entry("new"), *several(10)) == "provisional_per_branch"
    assert limit(entry("new"), *several(10), provisional_per_branch=11) is None


def test_a_branch_loads_shared_entries_and_its_own():
    held = [*several(6), *several(4, branch="fix"), *several(3, branch="docs")]
    assert limit(entry("new", branch="fix"), *held) == "provisional_per_branch"
    assert limit(entry("new", branch="docs"), *held) is None
    assert limit(entry("new"), *held) == "provisional_per_branch"  # fix would load it too
    assert limit(entry("new"), *held[1:]) is None


def test_only_entries_on_trial_fill_the_trial_cap():
    held = [*several(9), *several(2, KEPT), *several(2, Status.RETIRED), *several(2, Status.DORMANT)]
    assert limit(entry("new"), *held) is None


def test_an_edit_does_not_compete_with_itself():
    held = several(10)
    assert limit(replace(held[0][0], text="Say it another way."), *held) is None


@pytest.mark.parametrize(("branch", "key"), [(None, "kept_general"), ("fix", "kept_per_branch")])
def test_with_five_kept_a_candidate_must_replace_one_of_them(branch, key):
    kept, other = several(5, KEPT, branch=branch), entry("other", branch=branch)
    assert limit(entry("new", branch=branch), *kept[:4]) is None
    assert limit(entry("new", branch=branch), *kept) == key
    assert limit(entry("new", branch=branch), *kept, **{key: 6}) is None
    assert limit(entry("new", branch=branch, replaces=kept[0][0].id), *kept) is None
    assert limit(entry("new", branch=branch, replaces="other"), *kept, other) == key


def test_each_scope_has_its_own_kept_cap():
    assert limit(entry("new", branch="fix"), *several(5, KEPT), *several(5, KEPT, branch="docs")) is None
    assert limit(entry("new"), *several(5, KEPT, branch="fix")) is None


def test_a_replaced_entry_leaves_room():
    kept = several(4, KEPT)
    assert limit(entry("new"), *kept, (entry("next", replaces=kept[0][0].id), KEPT)) is None


@pytest.mark.parametrize("exempt", [{"pinned": True}, {"builtin": True}])
def test_pins_and_built_ins_count_towards_no_cap(exempt):
    assert limit(entry("new"), *several(10, **exempt), *several(5, KEPT, **exempt)) is None
    assert limit(entry("new", **exempt), *several(10), *several(5, KEPT)) is None


@pytest.mark.parametrize("status", list(Status))
def test_a_near_duplicate_names_its_twin_and_offers_to_revive_an_archived_one(status):
    twin = entry("twin", text="Install packages with pnpm.")
    refusal = judge(entry("new", text="install  packages with PNPM"), library((twin, status)), Caps(), START)
    assert (refusal.limit, refusal.duplicate_of) == ("duplicate", "twin")
    assert ("rematch revive twin" in refusal.message) == status.archived


def test_a_duplicate_is_reported_before_a_cap_so_that_its_evidence_is_not_lost():
    held = several(10)
    assert limit(entry("new", text=held[0][0].text), *held) == "duplicate"


@pytest.mark.parametrize(
    ("candidate", "key"),
    [
        (entry("Not An Id"), "id"),
        (entry("new", text="Read /home/alice/notes first."), "lint"),
        (entry("new", pinned=True, text="Read /home/alice/notes first."), "lint"),
        (entry("new", replaces="missing"), "replaces"),
        (entry("new", replaces="new"), "replaces"),
        (entry("new", sibling_of="missing"), "sibling_of"),
        (entry("new", replaces="old", branch="fix"), "replaces"),
        (entry("old", replaces="next"), "replaces"),
    ],
)
def test_a_faulty_candidate_is_refused(candidate, key):
    assert limit(candidate, entry("old"), entry("next", replaces="old")) == key


@pytest.mark.parametrize(
    ("held", "way_out"),
    [
        ([entry("first", trigger=Trigger(("new",)))], "wait for the next UTC day"),
        (several(10), "rematch policy caps set provisional_per_branch"),
        (several(5, KEPT), "--replaces"),
    ],
)
def test_a_refusal_is_one_line_with_the_limit_and_the_way_out(held, way_out):
    refusal = judge(entry("new"), library(*held), Caps(), START)
    assert f"({refusal.limit} is " in refusal.message
    assert way_out in refusal.message
    assert "\n" not in refusal.message


@pytest.mark.parametrize(
    ("status", "cap", "refused"),
    [(Status.PROVISIONAL, 1, "kept_general"), (Status.RETIRED, 1, None), (Status.PROVISIONAL, 2, None)],
)
def test_at_the_cap_a_kept_entry_has_one_successor_on_trial(status, cap, refused):
    held = (entry("old"), KEPT), (entry("first", replaces="old"), status)

    assert limit(entry("second", replaces="old"), *held, kept_general=cap) == refused
