"""Which rules must stay where every session gets them, and which lines belong to another tool."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from rematch_git.base.negation import FORBIDS, with_never
from rematch_git.base.word_lists import WordLists
from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, block_lines, prose_of
from rematch_git.rules.english.lexicon import listed, phrases
from rematch_git.rules.english.reader import kind_of
from rematch_git.rules.english.sentences import sentences_in
from rematch_git.rules.rule import Rule
from rematch_git.rules.stale.name import StaleName

WORDS = WordLists(__package__, "words.txt")
GATE = "a check before a commit or pull request"
BAN = "a ban on a command"
ROUTINE = "a step of every task"
_PROGRAMS = ("js", "py", "go", "rs", "jvm", "rb", "php", "other-programs")
_BEGINS = re.compile(r"(?i)<!--[^>]*(?<![a-z])(?:begin|start)(?![a-z])[^>]*-->")
_ENDS = re.compile(r"(?i)<!--[^>]*(?<![a-z])end(?![a-z])[^>]*-->")
_FORMATTER = re.compile(r"(?i)prettier|markdownlint")


def is_instruction(rule: Rule) -> bool:
    """A bare command counts too if it stands under a heading such as "Before you commit"."""
    if kind_of(rule.text, rule.headings) == "instruction":
        return True
    is_stated = WORDS.phrases("stated-gates").search(prose_of(rule.own_words).replace("`", ""))
    return bool(is_stated) or ("`" in rule.text and _is_under_a_gate(rule))


def is_only_a_label(lead: str) -> bool:
    """Such as "Design notes:". Unlike "Never:" or "In tests:", it does not change what its items ask."""
    signs = (phrases(name) for name in ("forbidding", "obliging", "before-an-order"))
    is_loaded = any(each.search(lead) for each in (*signs, WORDS.phrases("weighing")))
    return not (is_loaded or re.search(r"[^A-Za-z *:-]", lead) or _gate().search(lead))


def why_it_stays(rule: Rule) -> str:
    """What it is, if it is an instruction that is due at a moment when no file is opened."""
    if not is_instruction(rule):
        return ""
    prose = prose_of(rule.text).replace("*", "")
    if _is_under_a_gate(rule) or _gate().search(prose.replace("`", "")):
        return GATE
    if WORDS.phrases("stated-gates").search(prose.replace("`", "")):
        return GATE
    if WORDS.phrases("every-task").search(prose):
        return ROUTINE
    first_code = next(iter(CODE_SPAN.findall(rule.own_words)), "")
    if phrases("forbidding").search(rule.lead) and is_command(first_code):
        return BAN
    return BAN if any(map(_bans_a_command, sentences_in(prose))) else ""


def is_best_kept(rule: Rule) -> bool:
    """An order about Git or reviews, or the everyday commands. The check would let some of these move."""
    code = [*CODE_SPAN.findall(prose_of(rule.text))]
    code += (line for block in FENCE.finditer(rule.text) for line, _ in block_lines(block))
    commands = [each for each in code if " " in each and is_command(each)]
    if is_instruction(rule):
        is_git = is_about_git(rule) or WORDS.phrases("git-words").search(prose_of(rule.text))
        if is_git or any(each.startswith(("git ", "gh ")) for each in commands):
            return True
    everyday = WORDS.phrases("everyday")
    return any(map(everyday.search, commands)) and any(map(everyday.search, rule.headings[-1:]))


def beside_everyday_commands(rule: Rule) -> Rule | None:
    """The rest of a code block, if most of it runs other programs than its everyday commands do."""
    lines = [each for block in FENCE.finditer(rule.text) for each in block_lines(block)]
    everyday = (line for line, _ in lines if is_command(line) and WORDS.phrases("everyday").search(line))
    programs = {line.split()[0] for line in everyday}
    others = [line for line, _ in lines if line.split()[0] not in programs]
    if not programs or is_instruction(rule) or 2 * len(others) <= len(lines):
        return None
    text = "\n".join(["```sh", *others, "```"])
    return replace(rule, text=text, lead="", tokens=rule.tokens * len(others) // len(lines))


def outlives(rule: Rule, gone: Sequence[StaleName]) -> bool:
    """Whether an instruction still asks for something without these names, so that it should be mended."""

    def is_stale(text: str) -> bool:
        return any(each.name in text for each in gone)

    if not is_instruction(rule):
        return False
    if any(each.new_name for each in gone):
        return True
    prose, blocks = prose_of(rule.own_words), list(FENCE.finditer(rule.own_words))
    code = [*CODE_SPAN.findall(prose), *(line for block in blocks for line, _ in block_lines(block))]
    if any(" " in each and is_command(each) and not is_stale(each) for each in code):
        return True
    sentences = list(sentences_in(prose))
    if any(is_stale(block[0]) for block in blocks):
        sentences = sentences[:-1]  # that one introduces the block
    aside = re.compile(rf"(?i)\([^()`]*`[^`]*`\)|\b{WORDS.any_of('asides')}\s.*")
    orders = (aside.sub("", sentence) for sentence in sentences)
    return any(kind_of(each) == "instruction" and not is_stale(each) for each in orders)


def is_about_git(rule: Rule) -> bool:
    """A page or skill can hold such a rule, but no glob would bring it in at the right time."""
    return any(map(WORDS.phrases("git-headings").match, rule.headings[-2:]))


def is_command(code: str) -> bool:
    program, *arguments = code.split() or [""]
    if program.startswith("./") and arguments:
        return True
    is_known = any(program in listed(name) for name in _PROGRAMS)
    return is_known and bool(arguments or program not in listed("also-libraries"))


def managed_lines(text: str) -> set[int]:
    """The lines between comments such as `<!-- BEGIN x -->` and `<!-- END x -->`, which a tool rewrites."""
    lines, begun = set[int](), 0
    for number, line in enumerate(text.split("\n"), 1):
        if "<!--" not in line or _FORMATTER.search(line):
            continue
        if begun and _ENDS.search(line):
            lines.update(range(begun, number + 1))
            begun = 0
        elif not begun and _BEGINS.search(line):
            begun = number
    return lines


def _is_under_a_gate(rule: Rule) -> bool:
    headings = [heading for heading in rule.headings if heading != rule.title] or rule.headings
    return any(_gate().search(each) or WORDS.phrases("gate-headings").search(each) for each in headings)


def _bans_a_command(sentence: str) -> bool:
    if re.search(
        rf"\b{FORBIDS}:? (?:\w+ly )?{WORDS.any_of('command-verbs')}\b", with_never(sentence.lower())
    ):
        return True
    refusal = rf"\b(?:{FORBIDS}(?: \w+){{0,3}}|{WORDS.any_of('not-this')}):? (?:`([^`]+)`|([\w-]+))"
    for found in re.finditer(f"(?i)(?={refusal})", sentence):
        code, word = found[1] or "", found[2]
        if is_command(code) or code.startswith("--") or word in listed("package-tools"):
            return True
    is_forbidden = re.search(r"(?i)` (?:is|are) (?:forbidden|banned|prohibited|not allowed)", sentence)
    return bool(is_forbidden) and any(map(is_command, CODE_SPAN.findall(sentence)))


@cache
def _gate() -> re.Pattern[str]:
    before, between, moment = map(WORDS.any_of, ("before", "between", "handing-over"))
    return re.compile(rf"(?i)\b{before}(?: {between}){{0,4}} {moment}(?![\w-])")
