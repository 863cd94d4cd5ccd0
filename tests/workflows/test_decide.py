import shutil
from random import Random

import pytest

from rematch_git.entries.deciding import compare, decision_table
from rematch_git.entries.decision import Status
from rematch_git.workflows.decide import decide
from tests.shop import CORRECTION, ENTRY, LESSON, OTHER_TASK, TASK, Shop

CART = "Round the cart total."


def sessions(shop, letters):
    """Transcripts: c is clean, r has the correction, h an interrupt, and . misses the predicate."""
    inputs = {"c": [TASK], "r": [TASK, CORRECTION], "h": [TASK], ".": [OTHER_TASK]}
    return [shop.session(*inputs[letter], interrupted=letter == "h") for letter in letters]


def have(shop, letters):
    shop.run("count", *sessions(shop, letters))


def status(shop, entry_id=ENTRY):
    return shop.entry(entry_id)["status"]


def life(shop, entry_id=ENTRY):
    return shop.repo.view().library.life_of(entry_id)


def set_policy(shop, text):
    (shop.path / ".rematch/policy.yaml").write_text(f"format: 1\ncommit: auto\n{text}\n")
    shop.git("commit", "--all", "--message", "Change the policy")


def write_entry(shop, text, entry_id=ENTRY):
    (shop.path / "entries").mkdir(exist_ok=True)
    (shop.path / f"entries/{entry_id}.yaml").write_text(text)


def copy_of(shop, name):
    return Shop(shutil.copytree(shop.path, shop.path.parent / name), shop._monkeypatch)


@pytest.mark.parametrize(
    ("letters", "statuses"),
    [("c.ccchch", ["kept", "retired"]), ("rcr.cccc", ["retired"]), ("h" + "c" * 11 + "h", ["dormant"])],
)
def test_a_backlog_ends_where_live_counting_would(shop, letters, statuses):
    shop.add_lesson()
    files = sessions(shop, letters)
    live = copy_of(shop, "live")

    shop.run("count", *reversed(files))
    for file in files:
        live.run("count", file)

    assert [decision.status for decision in life(shop)] == ["provisional", *statuses]
    assert life(shop) == life(live)


@pytest.mark.parametrize(("late", "first", "decided"), [("h", "cccc", "kept"), ("cccc", "rr", "retired")])
def test_older_rows_that_arrive_late_move_the_counters_but_undo_no_decision(shop, late, first, decided):
    shop.add_lesson()
    older = sessions(shop, late)
    have(shop, first)

    shop.run("count", *older)

    assert (status(shop), shop.counters()[0]) == (decided, len(late + first))


def test_order_batching_and_repetition_of_counting_change_no_counter(shop):
    shop.add_lesson()
    files = sessions(shop, "crh.c")
    resumed = shop.start(model="gpt-5").reply()
    files.append(shutil.copy(shop.save(resumed), shop.path.parent / "before-the-resume.jsonl"))
    files.append(shop.save(resumed.say(CORRECTION).reply()))
    expected = {
        "claude": {"matched": 4, "recurrence": 1, "harm": 1},
        "gpt": {"matched": 1, "recurrence": 1, "harm": 0},
    }

    for seed in range(5):
        random, clone = Random(seed), copy_of(shop, f"copy-{seed}")
        queue = files + random.choices(files, k=4)
        random.shuffle(queue)
        while queue:
            size = random.randint(1, 5)
            clone.run("count", *queue[:size], *random.choice([[], ["--no-commit"]]))
            del queue[:size]
        assert (clone.counters(), clone.entry()["models"]) == ((5, 2, 1), expected), seed


def test_time_alone_changes_nothing_but_the_next_session_shelves_a_rare_entry(shop):
    shop.add_lesson()
    have(shop, "c" + "." * 13)
    shop.wait(days=31)
    assert decide(shop.repo) == []

    have(shop, ".")

    assert shop.subjects()[0] == f"rematch: shelve {ENTRY}"


def test_the_sweep_waits_for_twelve_sessions_in_the_entrys_scope(shop):
    shop.add_lesson("--branch", "main")
    have(shop, "." * 10)
    shop.wait(days=31)
    shop.git("switch", "--create", "fix")
    have(shop, "...")
    shop.git("switch", "main")
    have(shop, ".")
    assert status(shop) == "provisional"

    have(shop, ".")

    assert status(shop) == "dormant"


def test_the_sweep_spares_an_entry_whose_predicate_hit_three_times_unloaded(shop):
    shop.add_lesson()
    have(shop, "." * 12)
    shop.work(times=3, loaded=False)
    shop.wait(days=31)
    have(shop, ".")
    assert (status(shop), shop.counters()) == ("provisional", (0, 0, 0))


def test_a_pinned_entry_is_counted_but_not_decided(shop):
    write_entry(shop, f"text: {LESSON}\npinned: true\n")
    have(shop, "cccchh")
    assert (status(shop), shop.counters()) == ("provisional", (6, 0, 2))


def test_a_built_in_is_never_shelved_but_can_be_retired(plain_shop):
    plain_shop.run("init", "--no-hooks")
    built_in = next(e for e in plain_shop.repo.view().library.entries if e.trigger.stems and not e.expect)
    task = "Please see to: " + ", ".join(built_in.trigger.stems)
    plain_shop.work(task, interrupted=True)
    plain_shop.wait(days=31)
    plain_shop.work(task, times=12)
    assert (status(plain_shop, built_in.id), plain_shop.counters(built_in.id)) == ("provisional", (13, 0, 1))

    plain_shop.work(task, interrupted=True)

    assert status(plain_shop, built_in.id) == "retired"


def test_no_decision_is_made_under_a_broken_policy(shop):
    shop.add_lesson()
    files = sessions(shop, "hh")
    set_policy(shop, "rule: compaer")
    shop.run("count", *files)
    assert (status(shop), shop.counters()) == ("provisional", (2, 0, 2))


def keep_a_rival(shop, *options):
    shop.run("add", "round-totals", "--text", "Round money half to even.", "--stems", "total", *options)
    shop.work(CART, times=4)
    assert status(shop, "round-totals") == "kept"


@pytest.mark.parametrize(
    ("rival", "own", "expected"),
    [
        (["--domain", "web.cart"], ["--domain", "web.build"], "provisional"),
        ([], [], "provisional"),
        (["--domain", "web"], ["--domain", "build"], "kept"),
        ([], ["--replaces", "round-totals"], "kept"),
    ],
)
def test_a_keep_waits_while_its_top_level_domain_is_full(shop, rival, own, expected):
    set_policy(shop, "caps: {kept_per_domain: 1}")
    keep_a_rival(shop, *rival)
    shop.add_lesson(*own)
    have(shop, "cccc")
    assert status(shop) == expected


def test_the_domain_cap_counts_entries_that_are_kept_on_other_branches(shop):
    set_policy(shop, "caps: {kept_per_domain: 1}")
    shop.git("switch", "--create", "fix")
    keep_a_rival(shop, "--branch", "fix")
    shop.git("switch", "main")
    shop.add_lesson()
    have(shop, "cccc")
    assert status(shop) == "provisional"

    shop.git("branch", "--delete", "--force", "fix")
    have(shop, ".")

    assert status(shop) == "kept"


def test_an_entry_that_is_on_trial_here_but_kept_on_another_branch_holds_its_place(shop):
    set_policy(shop, "caps: {kept_per_domain: 1}")
    keep_a_rival(shop)
    shop.git("switch", "--create", "fix")
    write_entry(shop, "text: Round money half up.\ntrigger: {stems: [total]}\n", "round-totals")
    shop.add_lesson()
    have(shop, "cccc")
    assert (status(shop, "round-totals"), status(shop)) == ("provisional", "provisional")


def test_a_waiting_keep_comes_with_the_session_that_makes_room(shop):
    set_policy(shop, "caps: {kept_per_domain: 1}")
    keep_a_rival(shop)
    shop.add_lesson()
    have(shop, "c" * 13)
    assert status(shop) == "provisional"

    shop.work(CART, times=2, interrupted=True)

    assert shop.subjects()[:2] == [f"rematch: keep {ENTRY}", "rematch: retire round-totals"]


def test_of_two_keeps_in_one_backlog_the_earlier_takes_the_last_place(shop):
    set_policy(shop, "caps: {kept_per_domain: 1}")
    shop.run("add", "round-totals", "--text", "Round money half to even.", "--stems", "total")
    shop.add_lesson()
    shop.run("count", *sessions(shop, "cccc"), *(shop.session(CART) for _ in range(4)))
    assert (status(shop), status(shop, "round-totals")) == ("kept", "provisional")


def test_compare_keeps_through_background_harm_on_history_and_withheld_sessions(shop):
    set_policy(shop, "rule: compare")
    have(shop, "rrrhrhrrhrrh")
    shop.add_lesson()

    for number in range(40):
        session = shop.start(name=f"live-{number}").reply()
        if LESSON not in shop.run("load", "--session", session.id).stdout:
            session.say(CORRECTION).reply()
        shop.run("count", shop.save(session.say("Now tidy up.").interrupt() if number % 4 == 0 else session))
        if status(shop) != "provisional":
            break

    view = shop.repo.view()
    trial = view.library[ENTRY]
    keep, outcomes = trial.standing, view.ledger.hits(trial.key)
    both = compare.arms(trial, outcomes)
    assert (keep.status, keep.by) == (Status.KEPT, "compare")
    assert (both.history.matched, both.history.recurrence, both.history.harm) == (12, 8, 4)
    assert both.withheld.recurrence == both.withheld.matched > 0
    assert len(keep.rows) == both.with_entry.matched + both.withheld.matched == number + 1
    assert str(both) in " ".join(shop.git("log", "-1", "--format=%b").split())
    assert all(LESSON in shop.run("load", "--session", f"later-{n}").stdout for n in range(12))
    shop.run("check")
    assert (
        decision_table.next_verdict(trial, keep.at, outcomes, view.policy.thresholds).status is Status.RETIRED
    )


def test_a_reverted_decision_starts_a_new_round_instead_of_coming_back(shop):
    shop.add_lesson()
    have(shop, "hh")
    shop.git("revert", "--no-edit", "HEAD")

    assert [(decision.status, decision.round) for decision in decide(shop.repo)] == [("provisional", 2)]
    assert (status(shop), shop.counters()) == ("provisional", (0, 0, 0))
