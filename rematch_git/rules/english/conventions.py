"""Reads conventions that many projects state alike, about commits, source files and tests."""

import re
from collections.abc import Iterator

from rematch_git.rules.english.bans_in_words import NEVER, TAIL, Fields
from rematch_git.rules.english.lexicon import phrases
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.english.sentences import CODE, PlainText
from rematch_git.rules.spellings import required, split
from rematch_git.rules.tasks import PACKAGE_MANAGERS

_CONVENTIONAL = re.compile(
    r"\b(?:use|follow|write|must|should|format:|style:|commits?:"
    r"|messages:)[a-z ]{0,30} conventional[ -]commit"
    r"|^conventional commits?\b|^commit (?:message )?format: <?type>?\(<?scope>?\): "
)
_PARALLEL = re.compile(
    r"(?:^|: )(?:always )?(?:use|call|add) t\.parallel\(\) (?:in|for|to) (?:all |every )?test"
    r"|(?:^|: )(?:all|every) test\w*(?: functions?)? (?:must|should) (?:use|call) t\.parallel\(\)"
)
# A test that changes what the process shares cannot run in parallel. A helper that gets `t` may do so.
_SERIAL = r"Chdir|Setenv|\w\(t[,)]|\borig\w* :="
_HEADER = re.compile(
    r"\b(?:all|every|each|new) (?:new |source |go )*files? (?:must|should) (?:include|have|carry|start with)"
    r" (?:an? |the )?(?:copyright|licen[cs]e) (?:header|notice)"
)
_NO_PANIC = re.compile(rf"{NEVER}(?:use )?panic(?:\(\))?$")
_MAY_PANIC = r"\btesting\.|func (?:[mM]ust|init\()"
_TESTS = r"(?:run(?:ning)? )?(?:the |all |repo |project )*(?:tests|test suite)"
_TEST_WITH = re.compile(
    rf"(?:^|: )(?:(?:for|to) {_TESTS},? (?:always )?use ({CODE})|(?:always )?use ({CODE}) (?:for|to) {_TESTS}"
    rf"|always run {_TESTS} (?:with|using|via) ({CODE}))$"
)
# An argument that is no redirection chooses some of the tests, or another way of running them.
_PARTIAL = r"--filter|--cwd| -[FC] |test(?: \./\.\.\.)? (?!\d?>|\./\.\.\.)"


def conventions(prose: PlainText, headings: tuple[str, ...], scope: Scope) -> Iterator[Fields]:
    is_scoped = phrases("scoping").search(" ".join(headings))
    for sentence in prose.sentences:
        spelled = prose.spelled(sentence)
        yield from _commits(spelled)
        if not (is_scoped or phrases("hedging").search(sentence) or phrases("scoping").search(sentence)):
            yield from _go_files(spelled, scope)
            yield from _test_runs(re.sub(r" \([^()§]*\)", "", sentence), prose, scope)


def _commits(sentence: str) -> Iterator[Fields]:
    if re.search(r"\b(?:never|not|no|titles?)\b", sentence) or phrases("hedging").search(sentence[:40]):
        return
    if _CONVENTIONAL.search(sentence):
        yield {
            "when": {"run": "git commit -m|--message", "unless": r"""-m ["']?(?:\$[\w{]|Merge|Revert)"""},
            "holds": r"""(?:^\s*|["'])[a-z]+(?:\(.+\))?!?: """,
        }
    signing = re.search(r"\b(?:use|with|using) git commit (?:-s|--signoff)", sentence)
    if signing and re.search(r"sign(?:ed)?[ -]?off|dco", sentence) and TAIL.match(sentence, signing.end()):
        yield {
            "when": {"run": "git commit -m|--message", "unless": "--amend"},
            "holds": r" -[a-z]*s[a-zS]*\b|--signoff|Signed-off-by",
        }


def _go_files(sentence: str, scope: Scope) -> Iterator[Fields]:
    files = list(scope.code(language="go"))
    if _PARALLEL.search(sentence):
        tests = [glob.replace("*.go", "*_test.go") for glob in files]
        yield {
            "when": {"edit": tests, "adds": r"^func Test(?!Main).*\n(?:.*\n){6}", "unless": _SERIAL},
            "holds": r"t\.Parallel\(\)",
        }
    if not scope.contents.endings["go"]:
        return
    if _HEADER.search(sentence):  # only a new file gets a package clause and much after it
        yield {
            "when": {"edit": files, "adds": r"^package \w+\n(?:.*\n){5}"},
            "holds": r"(?i)copyright|licen[cs]e",
        }
    if _NO_PANIC.search(sentence):
        yield {
            "never": {"edit": files, "adds": r"^\s*panic\(", "unless": _MAY_PANIC},
            "when": {"edit": files},
        }


def _test_runs(sentence: str, prose: PlainText, scope: Scope) -> Iterator[Fields]:
    """A rule that names the command for the tests bans running them all in the usual way."""
    found = _TEST_WITH.search(sentence)
    commands = split(prose.codes(found[0])[0]) if found else []
    if len(commands) != 1 or len(prose.code) != 1:
        return
    words, tasks = commands[0], scope.contents.tasks
    wanted = required(words, tasks)
    if words[0] in PACKAGE_MANAGERS and words[-1].startswith("test:"):
        # `bun test` is Bun's own runner, which agents point at the package that they work in.
        usual = [f"{'|'.join(PACKAGE_MANAGERS)} run test", "npm|pnpm|yarn test"]
        if f"{words[0]} run test" in wanted or "npm run test" in wanted:
            return
    elif words[0] in ("make", "just", "mise", "task") and "always" in sentence:
        usual = ["go test ./...", "cargo test", "pytest"]
    else:
        return
    yield {"never": {"run": usual, "unless": _PARTIAL}, "when": {"run": wanted[0]}}
