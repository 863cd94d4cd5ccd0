import pytest

from rematch_git.cli import drafts
from rematch_git.entries.entry import Entry, Guard
from rematch_git.setup.background_work import work
from rematch_git.workflows.briefing import refresh_briefing
from rematch_git.workflows.proposals import inbox
from tests.learning.endpoint import DOWN, LESSON
from tests.shop import CORRECTION, OTHER_TASK, TASK

COMPLAINT = "Don't use npm here. Use pnpm instead."


def test_a_correction_is_proposed_once_it_repeats_and_reaches_no_agent_unasked(shop):
    shop.work(TASK, CORRECTION)
    assert shop.json("proposals") == []
    shop.work("Add the lodash package as a dependency.", CORRECTION)
    work(shop.repo)
    assert "npm-pnpm" in " ".join(refresh_briefing(shop.repo)["news"].values())
    [proposal] = shop.json("proposals")
    assert (proposal["text"], proposal["cues"]) == (COMPLAINT, ["npm", "pnpm"])
    assert (proposal["trigger"]["stems"], proposal["expect"]["never"]["run"][:11]) == ([], "npm install")
    assert f'input 2: "{CORRECTION}"' in shop.run("proposals", "npm-pnpm").stdout
    assert shop.run("load").stdout.strip() == ""


def test_accept_takes_amendments_and_commits(shop):
    shop.work(TASK, CORRECTION, times=2)
    [proposal] = shop.json("proposals")
    amendments = ["--as", "use-pnpm", "--text", LESSON, "--stems", ""]
    assert shop.json("accept", proposal["id"], *amendments) == {"outcome": "admitted", "id": "use-pnpm"}
    assert shop.subjects()[0] == "rematch: admit use-pnpm"
    shop.run("count", shop.save(shop.start(OTHER_TASK).call("bash", command="npm i left-pad").reply()))
    assert (shop.counters(), shop.json("proposals")) == ((1, 1, 0), [])


def test_a_decline_is_remembered_for_other_words_too_and_can_be_taken_back(shop):
    shop.work(TASK, CORRECTION, times=2)
    shop.run("decline", shop.json("proposals")[0]["id"])
    shop.work(TASK, "No, that's wrong: pnpm, never npm!", times=3)
    assert shop.json("proposals") == []
    assert shop.json("accept", shop.json("proposals", "--declined")[0]["id"])["outcome"] == "admitted"


def test_a_refused_proposal_stays_and_says_why(shop):
    inbox.propose(shop.repo, Entry("tabs", "Indent with tabs."), "AGENTS.md")
    shop.run("policy", "caps", "set", "provisional_per_branch", "0")
    assert "provisional_per_branch" in shop.run("accept", "tabs", code=1).stderr
    assert "blocked   0 entries are on trial" in shop.run("proposals").stdout
    assert "did you mean tabs?" in shop.run("decline", "tab", code=1).stderr


def test_proposing_twice_adds_nothing_and_a_taken_id_gets_a_number(shop):
    texts = ["Indent with tabs.", "Indent  with tabs", "Open links in new tabs."]
    made = [inbox.propose(shop.repo, Entry("tabs", text), "AGENTS.md") for text in texts]
    assert [proposal and proposal.id for proposal in made] == ["tabs", None, "tabs-2"]


def test_a_proposal_holds_no_secret_and_cannot_steer_the_terminal(shop):
    shop.work(TASK, "No, use the staging \x1b[2J bucket with token=abc123def456 in /home/zorro/x.", times=2)
    shown = shop.run("proposals").stdout
    assert "staging" in shown
    assert not any(private in shown for private in ("\x1b", "abc123", "zorro"))


def test_learn_without_a_terminal_shows_the_matches_and_leaves_a_proposal(shop):
    shop.work(OTHER_TASK)
    for command in ("pnpm add x", "npm install x"):
        shop.run("count", shop.save(shop.start().call("bash", command=command).reply()))
    assert "broke it in 1 of 2 sessions where it applied" in shop.run("learn", COMPLAINT).stdout
    assert (shop.json("ls"), [p["origin"] for p in shop.json("proposals")]) == ([], ["learn"])
    assert shop.json("learn", COMPLAINT, "--yes")["outcome"] == "admitted"
    assert shop.json("proposals") == []
    assert shop.json("learn", COMPLAINT, "--yes")["outcome"] == "duplicate"


def test_learn_works_before_any_session_and_refuses_an_empty_complaint(shop):
    assert shop.json("learn", "use", "tabs", "--yes")["outcome"] == "admitted"
    assert "no words" in shop.run("learn", " !! ", code=1).stderr
    assert "no session nosuch" in shop.run("learn", "use tabs", "--session", "nosuch", code=1).stderr


def test_learn_uses_the_model_and_falls_back_on_the_users_words(shop, endpoint):
    shop.work(TASK)
    assert shop.json("learn", COMPLAINT)["draft"]["text"] == LESSON
    endpoint.draft = lambda _: DOWN
    assert shop.json("learn", COMPLAINT)["draft"]["text"] == COMPLAINT


@pytest.mark.parametrize(("keys", "texts"), [("a\n", [COMPLAINT]), ("e\na\n", [LESSON]), ("c\n", [])])
def test_learn_in_a_terminal_accepts_amends_or_cancels(shop, monkeypatch, keys, texts):
    monkeypatch.setattr(drafts, "has_terminal", lambda: True)
    monkeypatch.setattr("click.edit", lambda *_, **__: f"text: {LESSON}\n")
    shop.work(TASK)
    shop.run("learn", COMPLAINT, stdin=keys)
    assert [entry.text for entry in shop.repo.view().library.entries] == texts
    assert shop.json("proposals") == []


def test_a_limit_loses_no_amendment_and_a_faulty_one_spoils_no_proposal(shop):
    rule = Entry("tabs", "Indent with tabs.")
    inbox.propose(shop.repo, rule, "AGENTS.md")
    shop.run("policy", "caps", "set", "provisional_per_branch", "0")
    shop.run("accept", "tabs", "--text", LESSON, code=1)
    assert "`--as ID`" in shop.run("accept", "tabs", "--text", "", "--as", "No Id", code=1).stderr
    assert inbox.propose(shop.repo, rule, "AGENTS.md") is None
    assert [proposal["text"] for proposal in shop.json("proposals")] == [LESSON]


def test_an_edit_that_lint_refuses_is_opened_again(shop, monkeypatch):
    edits = iter(["text: Read /home/zorro/notes.\n", "text: Read the notes.\n"])
    monkeypatch.setattr(drafts, "has_terminal", lambda: True)
    monkeypatch.setattr("click.edit", lambda *_, **__: next(edits))
    inbox.propose(shop.repo, Entry("notes", "Mind the notes."), "AGENTS.md")
    assert "home folder" in shop.run("accept", "notes", "--edit", stdin="y\n").stderr
    assert shop.repo.view().library["notes"].entry.text == "Read the notes."


def test_rewording_a_models_draft_does_not_approve_its_block(shop):
    draft = Entry("no-npm", "Shun npm.", source="model", guard=Guard("block", command="npm"))
    inbox.propose(shop.repo, draft, "reflection")
    shop.run("accept", "no-npm", "--text", LESSON)
    assert [waiting["id"] for waiting in shop.json("approve")] == ["no-npm"]


def test_learn_refuses_a_complaint_without_a_subject(shop):
    assert "names no subject" in shop.run("learn", "no", code=1).stderr


def test_learn_asks_the_model_when_the_given_stems_pass_the_limits(shop, endpoint):
    shop.work(TASK)
    shop.run("learn", "Pin exact versions.", "--no-model", "--yes")
    assert "was not asked" in shop.run("learn", "Mind the lock file.").stderr
    assert shop.json("learn", "Mind the lock file.", "--stems", "lock,yarn")["draft"]["text"] == LESSON


def test_a_repeat_names_the_retired_entry_that_was_about_it(shop):
    shop.add_lesson()
    shop.run("retire", "use-pnpm")
    shop.work(TASK, CORRECTION, times=2)
    assert "use-pnpm was about it, and is retired" in shop.json("proposals")[0]["note"]
