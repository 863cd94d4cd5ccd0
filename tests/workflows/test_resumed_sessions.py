"""What happened in a session before an entry was loaded does not count against the entry."""

import pytest

from rematch_git.workflows.briefing import load
from tests.shop import CORRECTION, ENTRY

BAN = "text: Never install with npm.\nexpect:\n  never: {run: npm install}\n  when: {run: pnpm add}\n"


def fail(session, times=3):
    for _ in range(times):
        session.call("bash", "error: the lock file is stale", command="make build")
    return session.reply()


TROUBLES = {
    "redirect": (lambda session: session.say(CORRECTION).reply(), (1, 1, 0)),
    "interrupt": (lambda session: session.say("Now tidy up.").interrupt(), (1, 0, 1)),
    "cluster": (fail, (1, 0, 1)),
}


def resume(shop, session, prompt="Go on."):
    return session.say(prompt).inject(load(shop.repo, session.id))


@pytest.mark.parametrize("trouble", TROUBLES)
def test_only_trouble_after_the_entry_came_counts(shop, trouble):
    cause, counters = TROUBLES[trouble]
    session = cause(shop.start().reply())
    shop.add_lesson()
    shop.run("count", shop.save(resume(shop, session).reply()))
    assert shop.counters() == (1, 0, 0)

    shop.run("count", shop.save(resume(shop, cause(session)).reply()))

    assert shop.counters() == counters


@pytest.mark.parametrize("injected_first", [False, True])
def test_the_prompt_that_resumes_a_session_complains_of_work_without_the_entry(shop, injected_first):
    session = shop.start().reply()
    shop.add_lesson()
    if injected_first:
        session.inject(load(shop.repo, session.id))
    shop.run("count", shop.save(resume(shop, session, CORRECTION).reply()))
    assert shop.counters() == (1, 0, 0)


def test_errors_from_before_complete_no_cluster(shop):
    session = fail(shop.start(), 2)
    shop.add_lesson()
    shop.run("count", shop.save(fail(resume(shop, session), 1)))
    assert shop.counters() == (1, 0, 0)


def test_a_mark_counts_only_on_an_input_that_followed_the_entry(shop):
    session = shop.start().reply().say("Hm.").reply()
    shop.add_lesson()
    shop.run("count", shop.save(resume(shop, session).reply().say("Hm again.").reply()))
    shop.run("mark", "--input", "2")
    assert shop.counters() == (1, 0, 0)
    shop.run("mark", "--input", "4")
    assert shop.counters() == (1, 1, 0)


def test_a_session_that_is_only_reopened_matches_nothing(shop):
    session = shop.start().reply()
    shop.add_lesson()
    shop.run("count", shop.save(session.inject(load(shop.repo, session.id))))
    assert shop.counters() == (0, 0, 0)


def test_an_expectation_has_no_occasion_before_its_entry_came(shop):
    session = shop.start().call("bash", command="npm install").reply()
    (shop.path / "entries").mkdir(exist_ok=True)
    (shop.path / f"entries/{ENTRY}.yaml").write_text(BAN)
    seen = []
    for command in ("ls", "pnpm add dayjs", "npm install"):
        shop.run("count", shop.save(resume(shop, session).call("bash", command=command).reply()))
        seen.append(shop.counters())
    assert seen == [(0, 0, 0), (1, 0, 0), (1, 1, 0)]
