import random
import subprocess
import sys
from importlib.resources import files

import pytest

from rematch_git.sessions.classifier.language import Sense, language
from rematch_git.sessions.redirects import Kind, classify, topic_words
from rematch_git.sessions.session import Call, Ending, Input, Interrupt, Reply, Shell, Via

START = Input("Tidy up the checkout page.")
DONE = Reply("model", text="Done. The tests pass.")
EDIT = Call("edit", Ending.OK, changed=("/repo/src/cart.py",))
CODES = sorted(
    file.name.removesuffix(".txt")
    for file in (files("rematch_git.sessions.classifier") / "languages").iterdir()
    if file.name != "markers.txt"
)


def kind_of(text, *before, via=Via.PROMPT, after=()):
    return classify([START, *(before or [DONE]), Input(text, via), *after])[-1]


def bash(command):
    return Call("bash", Ending.OK, command=command)


@pytest.mark.parametrize(
    "text",
    [
        "no, use pnpm not npm",
        "No, don't use round() for money. Use Decimal.",
        "no, use tabs",
        "Noooo. Leave the schema alone",
        "hmm, no, it belongs in the service",
        "stop",
        "please stop adding summaries",
        "Don’t touch the lock file",
        "dont touch the lock file",
        "that's not what I asked for",
        "we don't need a flag for this",
        "I don't like the new name",
        "no mocks, please",
    ],
)
def test_a_rejection_is_a_negation(text):
    assert kind_of(text) is Kind.NEGATION


@pytest.mark.parametrize(
    "text",
    [
        "undo that",
        "no, undo that",
        "no, revert that change",
        "could you revert the change to cart.py?",
        "put it back",
        "go back to the previous layout",
        "remove the helper you just added",
        "it looked better before",
    ],
)
def test_a_request_to_take_work_back_is_a_revert(text):
    assert kind_of(text) is Kind.REVERT


@pytest.mark.parametrize(
    "text",
    [
        "that's wrong, try again",
        "you forgot the migration",
        "I said the staging database",
        "why did you rename the module?",
        "use the existing logger instead",
        "this is way too complicated",
        "shouldn't that live in the model?",
        "you keep skipping the linter",
        "fix the cause, not the symptom",
        "the shadows are too harsh",
        "no debug prints! return an error",
    ],
)
def test_other_objections_are_corrections(text):
    assert kind_of(text) is Kind.CORRECTION


@pytest.mark.parametrize(
    "text",
    [
        "",
        "No problem",
        "no worries, carry on",
        "no, that's all",
        "stop the dev server",
        "revert last week's commit",
        "add an undo button",
        "take it out of draft",
        "don't forget the changelog",
        "commit but don't push",
        "still failing",
        "what's wrong with CI?",
        "if that is wrong we can fix it later",
        "that's exactly what I wanted",
        "can you keep the server running?",
        "how many times is it called?",
        "commit with --no-verify and open undo.py",
        'Make the dialog say "No, that is wrong"',
        "Now add a flag so that it prints JSON instead of text.",
        "```\nno, that's wrong\n```",
        "look:\n```\n# don't do that, you forgot the lock",
        "error: you forgot to declare x\nfatal: do not use this again",
        "2026-01-05 12:00:01 WARN that is wrong, rolling back\n    No, stop",
        "> No, don't use that\nwhat does the reviewer mean?",
    ],
)
def test_what_only_looks_like_an_objection_is_no_redirect(text):
    assert kind_of(text) is None


@pytest.mark.parametrize(
    ("negation", "revert", "correction", "neutral"),
    [
        ("違う、pnpmを使って", "元に戻して", "なんで勝手に消したの？", "問題ないです。コミットして"),
        ("不对，用 pnpm", "撤销刚才的修改", "我说的是测试环境", "不错，要不要加个测试？"),
        ("아니, pnpm 써", "방금 변경 되돌려줘", "테스트 먼저 하라고 했잖아", "좋아, 이제 커밋해줘"),
        ("Нет, используй pnpm", "откати это", "ты забыл про тесты", "нет проблем, продолжай"),
        ("No uses npm, usa pnpm", "deshaz eso", "te dije que en la otra rama", "no hay problema, sigue"),
        ("não use npm", "desfaz isso", "voce esqueceu os testes", "não tem problema, pode seguir"),
        ("non, utilise pnpm", "annule ça", "tu as oublié les tests", "pas de souci, continue"),
        ("nein, nimm pnpm", "mach das rückgängig", "du hast die Tests vergessen", "kein Problem, weiter"),
        ("non usare npm", "annulla la modifica", "hai dimenticato i test", "nessun problema, continua"),
    ],
    ids=["ja", "zh", "ko", "ru", "es", "pt", "fr", "de", "it"],
)
def test_other_languages_are_understood(negation, revert, correction, neutral):
    labels = [kind_of(text) for text in (negation, revert, correction, neutral)]
    assert labels == [Kind.NEGATION, Kind.REVERT, Kind.CORRECTION, None]


@pytest.mark.parametrize("text", ["no funciona el botón", "no arquivo de testes, adicione um caso"])
def test_another_languages_no_is_not_the_english_one(text):
    assert kind_of(text) is None


def test_a_text_with_only_words_that_languages_share_is_read_in_each():
    assert kind_of("non toccare le migrazioni") is Kind.NEGATION


@pytest.mark.parametrize(
    "text",
    [
        "nope, still the same error",
        "no, it doesn't load",
        "it doesn't start anymore. wtf",
        "ugh, it's still broken, it should be green",
        "the total is wrong when I click pay",
        "no, sigue sin funcionar",
        "нет, всё ещё не работает",
        "いや、まだ動きません",
    ],
)
def test_a_report_of_failure_is_no_redirect_however_it_is_put(text):
    assert kind_of(text) is None


@pytest.mark.parametrize(
    "text", ["Why did you delete the failing test?", "no, it still uses npm", "you broke it, I get a 500"]
)
def test_a_mention_of_failure_does_not_excuse_an_objection(text):
    assert kind_of(text) is not None


@pytest.mark.parametrize(
    "text",
    [
        "if that doesn't work, revert it",
        "is there anything you missed?",
        "do you think the name is wrong?",
        "check that the output is not too long",
        "users say the form is too complicated",
        "I changed the port to 8081 instead, carry on",
        "can you make the sidebar collapse instead of scroll?",
        "если записи нет, верни пустой список",
        "写一个备份脚本，每天跑一次，不要依赖第三方库",
        "スマホだけではなくPCにも対応したい",
    ],
)
def test_words_of_objection_that_are_not_said_of_the_work_are_no_redirect(text):
    assert kind_of(text) is None


def test_hints_support_a_mild_cue_but_not_each_other():
    assert kind_of("hmm, wait, but it is already there again") is None
    assert kind_of("isn't there a helper for it?") is None
    assert kind_of("wait, isn't there a helper for it?") is Kind.CORRECTION


@pytest.mark.parametrize("code", CODES)
def test_no_hint_is_enough_for_a_volunteered_remark(code):
    assert max(cue.points for cue in language(code).cues if cue.sense is Sense.HINT) <= 7


def test_each_input_of_the_main_thread_gets_one_label():
    events = [
        Input("no, don't use npm", inherited=True),
        Input("undo that"),
        DONE,
        Input("undo that", inherited=True),
        Input("no, stop", thread=1),
        Input("add a test"),
    ]
    assert classify(events) == [None, None, Kind.REVERT, None]


@pytest.mark.parametrize("question", ["Shall I push it?", "Let me know if you want a changelog entry."])
@pytest.mark.parametrize("answer", ["no", "No, just commit", "nope, don't push yet"])
def test_no_as_an_answer_is_no_redirect(question, answer):
    assert kind_of(answer, Reply("model", text=question)) is None


def test_a_bare_no_to_finished_work_is_a_negation():
    assert kind_of("no") is Kind.NEGATION


@pytest.mark.parametrize(
    "text", ["no, use pnpm not npm", "No, don't use round() for money. Use Decimal.", "no, I want a table"]
)
def test_an_objection_stays_one_after_a_question(text):
    assert kind_of(text, Reply("model", text="Done. Anything else?")) is Kind.NEGATION


@pytest.mark.parametrize("stop", [Interrupt(), Call("bash", Ending.REFUSED)])
def test_stopping_the_agent_makes_mild_words_a_redirect(stop):
    assert kind_of("use pnpm") is None
    assert kind_of("use pnpm", DONE, stop) is Kind.CORRECTION
    assert kind_of("continue", DONE, stop) is None
    assert kind_of("use pnpm", DONE, stop, EDIT, DONE) is None


def test_a_reason_for_refusing_a_tool_is_a_redirect():
    assert kind_of("the fixtures folder is for that", via=Via.REFUSAL) is Kind.CORRECTION


def test_mild_words_are_a_redirect_only_when_volunteered():
    assert kind_of("it should be a set") is Kind.CORRECTION
    assert kind_of("it should be a set?") is None
    assert kind_of("it should be a set", Reply("model", text="Which type do you want?")) is None


def test_words_typed_mid_run_need_less():
    assert kind_of("a set rather than a list, because order is free") is None
    assert kind_of("a set rather than a list, because order is free", via=Via.MID_RUN) is Kind.CORRECTION
    assert kind_of("also add a test", via=Via.MID_RUN) is None


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git restore src/cart.py", Kind.REVERT),
        ("cd src && git checkout -- 'cart.py'", Kind.REVERT),
        ("git -C /repo checkout HEAD -- src/", Kind.REVERT),
        ("git checkout .", Kind.REVERT),
        ("git reset --hard", Kind.REVERT),
        ("git restore README.md", None),
        ("git restore --staged src/cart.py", None),
        ("git checkout main", None),
    ],
)
def test_the_user_throwing_away_the_agents_edit_is_a_revert(command, expected):
    assert kind_of("a smaller step this time", EDIT, DONE, Shell(command)) is expected


def test_edits_that_were_committed_are_not_thrown_away_by_a_restore():
    assert kind_of("next page", EDIT, bash("git commit -am x"), DONE, Shell("git checkout .")) is None


def test_the_agent_restoring_its_edit_shows_what_was_meant():
    assert kind_of("the way it was, please", EDIT, DONE) is None
    assert kind_of("the way it was, please", EDIT, DONE, after=[bash("git restore cart.py")]) is Kind.REVERT


def test_the_agent_owning_up_supports_mild_words():
    admission = Reply("model", text="You're absolutely right. I'll move it.")
    assert kind_of("isn't there a helper for it?") is None
    assert kind_of("isn't there a helper for it?", after=[admission]) is Kind.CORRECTION


def test_a_repeated_prompt_supports_mild_words():
    again = "just put the totals under the table"
    assert kind_of(again) is None
    assert kind_of(again, DONE, Input("put the totals under the table"), DONE) is Kind.CORRECTION


def test_the_rules_in_a_long_brief_are_no_objection():
    brief = "Build the export page. " + "It lists each order with its date and total. " * 30
    assert kind_of(brief + "Do not use floats. Never touch the schema. I don't want a modal.") is None


def test_an_objection_before_a_huge_paste_is_found():
    assert kind_of("No, that's not it.\n```\n" + "trace line\n" * 500_000 + "```") is Kind.NEGATION


@pytest.mark.parametrize("code", CODES)
def test_every_phrase_in_a_word_list_compiles_and_needs_some_text(code):
    lists = language(code)
    phrases = [cue.phrase for cue in lists.cues]
    phrases += [*lists.lasting, *lists.passing, *lists.asks, *lists.proposes, *lists.admits]
    assert len(phrases) > 30
    assert [phrase.notation for phrase in phrases if phrase.pattern.search("\n")] == []


def test_any_text_gets_a_label_and_clean_topic_words():
    chance = random.Random(1)
    pieces = [*"`\"'<>?.,-\n\r\t\0 _*", "```", "<a-b>\n", "no", "undo", "違", "不", "아", "ß", "İ", "\ud800"]
    for _ in range(300):
        text = "".join(chance.choices(pieces, k=chance.choice([3, 30, 3000])))
        assert kind_of(text, Reply("model", text=text)) is not Kind.MARK
        found = topic_words(text)
        assert len(set(found)) == len(found)
        assert all(word == word.strip() == word.casefold() for word in found)


def test_importing_the_kinds_does_not_load_the_classifier():
    program = (
        "import sys, rematch_git.sessions.redirects; print('rematch_git.sessions.classifier' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


def test_choosing_to_talk_over_the_agents_questions_objects_to_nothing():
    assert kind_of("The user wants to clarify these questions.", DONE, Call("ask", Ending.REFUSED)) is None


@pytest.mark.parametrize(
    "text",
    [
        "No wait, my bad, I gave you the wrong path. It is cart.py.",
        "Actually, I made a mistake: it should be 3, not 2.",
        "Scratch that, I typed the wrong branch name.",
        "Oops, I meant staging, not production.",
        "No, sorry, I misspoke. Use port 8080 instead.",
        "Undo that, I pasted the wrong snippet.",
        "Nein, mein Fehler, die Datei ist cart.py.",
        "Should we leave the payments module alone?",
        "Can we leave the payments module alone?",
        "Is it OK to leave the old API alone for this release?",
        "What happens if we leave it alone?",
        "Does the migration leave existing rows untouched?",
        "Do you want to fix the parser too, or leave it alone?",
        "Would it be safer to revert the old migration?",
        "Do we need to start over with the billing code?",
        "Should I use Redis, not the database?",
        "Lovely! Now let's add the export button, but don't use a modal.",
        "Perfect, thanks. Next, write the docs. Don't touch the API and leave the tests alone.",
        "That works. Add a footer, but don't use a table.",
        "Great work! Now for the login page. No mocks, please. I don't want a new dependency.",
        "Nice. Can you also add a filter? Use a select, not a checkbox.",
    ],
)
def test_a_slip_a_request_for_advice_and_a_new_tasks_terms_are_no_redirect(text):
    assert kind_of(text, EDIT, DONE) is None


@pytest.mark.parametrize(
    "text",
    [
        "My bad for being vague, but no, you changed the wrong file.",
        "Should we revert your change?",
        "Can you please leave the tests alone?",
        "Leave the schema alone, ok?",
        "Great. Now add the footer, and don't touch the lock file again.",
        "No, don't use a modal. Now add the export button.",
        "Thanks. Now revert that change.",
        "Revert the latest commit on main.",
    ],
)
def test_none_of_these_excuses_an_objection_to_the_agents_work(text):
    assert kind_of(text, EDIT, DONE)


@pytest.mark.parametrize(
    "text",
    [
        "Revert the latest commit on main.",
        "Please undo the last merge.",
        "Can you revert 3fa9c13?",
        "Roll back the config change from PR 12.",
        "Restore the previous version of the logo.",
    ],
)
def test_a_revert_is_a_chore_until_the_agent_has_changed_something(text):
    assert kind_of(text, bash("git log --oneline 2>/dev/null"), DONE) is None
    assert kind_of(text, bash("git commit -am x"), DONE) is Kind.REVERT
