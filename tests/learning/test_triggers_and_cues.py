import random

import pytest

from rematch_git.entries.entry import id_fault
from rematch_git.importing.proposing import trigger_for_text
from rematch_git.learning.motives import Motive
from rematch_git.learning.triggers_and_cues import cues_for, derive_trigger, trigger_options
from rematch_git.rules.entry_ids import id_for
from rematch_git.sessions.predicate import Trigger, match
from tests.learning.digests import CORRECTION, TASK, digest, edited

OTHERS = [digest(n, f"Acme ticket: topic{n}").task for n in range(12)]


def motive(*steps, number=1):
    session = digest(number, *steps)
    return Motive.at(session, len(session.inputs) - 1)


def test_the_words_of_one_task_are_no_predicate():
    assert derive_trigger([motive(TASK, edited("package.json"), CORRECTION)], OTHERS) == Trigger()


def test_a_complaint_that_names_a_touched_file_applies_to_that_file():
    found = motive("Rename the cart total", edited("db/schema.sql"), "No, never edit schema.sql by hand.")
    assert derive_trigger([found]) == Trigger(paths=("**/schema.sql",))


def test_stems_are_words_of_the_complaint_that_set_its_sessions_apart():
    complaint = "No, an acme invoice is rounded to cents."
    found = [motive(f"Acme ticket: halfway invoice part{n}", complaint, number=n) for n in range(3)]
    assert derive_trigger(found, OTHERS) == Trigger(("invoice",))
    assert derive_trigger(found[:2], OTHERS) == derive_trigger(found, OTHERS[:3]) == Trigger()


def test_a_derived_predicate_always_hits_its_own_sessions():
    rng = random.Random(4)
    words = ["cart", "Login", "the", "fix", "請求書", "parseDate", "größe", "x", "42", "[a]", "*", "tests"]
    files = ["a.py", "src/b.ts", "we[i]rd/{c}.md", "Makefile", ".env.local", "src/日本.txt"]
    for _ in range(100):
        motives = [
            motive(
                " ".join(rng.choices(words, k=rng.randint(1, 6))),
                *map(edited, rng.sample(files, rng.randint(0, 2))),
                f"No, not {rng.choice(words + files)}",
                number=number,
            )
            for number in range(rng.randint(1, 4))
        ]
        trigger = derive_trigger(motives)
        assert all(match(trigger, found.digest.task).hit for found in motives)


def test_secrets_addresses_and_user_names_never_become_stems_or_cues():
    private = "/home/zorro/shop zorro@example.com password=hunter2abc"
    found = motive(f"Deploy the cart {private}", f"No, use staging {private}")
    assert next(trigger_options([found])).stems == ("shop", "deploy", "cart")
    assert cues_for([found]) == ("staging",)


def test_a_rule_without_a_session_uses_its_globs_or_its_subjects():
    assert trigger_for_text("Format src/**/*.ts with biome.") == Trigger(paths=("src/**/*.ts",))
    assert trigger_for_text("Install packages with pnpm.") == Trigger(("install", "packages", "pnpm"))
    assert trigger_for_text("Use tabs.") == Trigger()


def test_an_everyday_word_is_a_cue_only_inside_a_phrase():
    cues = cues_for([motive(TASK, "No, you forgot to run the tests.")])
    assert "run the tests" in cues
    assert "tests" not in cues


@pytest.mark.parametrize("text", ["Use pnpm.", "タブを使う", "", "!!!", "nul", "Größe prüfen", "word" * 99])
def test_any_text_gets_a_valid_id_that_is_not_taken(text):
    first = id_for(text, ())
    second = id_for(text, {first})
    assert first != second
    assert id_fault(first) is None
    assert id_fault(second) is None


def test_a_mistake_in_tasks_with_nothing_in_common_applies_always():
    complaint = "No, run the tests before you commit."
    found = [motive("Fix the login bug", complaint), motive("Fix the cart total", complaint, number=2)]
    assert derive_trigger(found) == Trigger()


@pytest.mark.parametrize(
    ("task", "stems"),
    [
        ("Refund the invoice of Jane Kowalski", {"refund", "invoice"}),
        ("Deploy staging with --password swordfish", {"deploy", "staging", "password"}),
        ("Deploy /home/zorro/acme/cart", {"deploy", "cart"}),
        ("修复购物车页面的问题", {"问题"}),
    ],
)
def test_names_passwords_folders_and_whole_clauses_never_become_stems(task, stems):
    assert set(next(trigger_options([motive(task, CORRECTION)])).stems) == stems
