"""Commands that a rule names and that now always fail."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from rematch_git.auditing.results import Failing
from rematch_git.rules.code_blocks import CODE_SPAN, FENCE, block_lines, prose_of
from rematch_git.rules.rule import Rule
from rematch_git.rules.spellings import is_command, split
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.session import Ending

_SESSIONS = 3


class CommandRuns:
    """How each command ended. A failure counts only if the command ran alone, so that it is to blame."""

    def __init__(self, digests: Sequence[Digest]) -> None:
        self._digests = digests
        # For each command and each session that ran it, whether it failed every time.
        self._failed: dict[tuple[str, ...], dict[int, bool]] = defaultdict(dict)
        for number, digest in enumerate(digests):
            for call in digest.calls[digest.inherited_calls :]:
                commands = [command for command in call.commands or () if command.program != "cd"]
                if call.ending is Ending.ERROR and len(commands) == 1:
                    self._failed[commands[0].words].setdefault(number, True)
                elif call.ending is Ending.OK:  # after a pipe it may have failed, but that is not sure
                    for command in commands:
                        self._failed[command.words][number] = False

    def failing(self, rule: Rule) -> Iterator[Failing]:
        lines = [line for block in FENCE.finditer(rule.text) for line, _ in block_lines(block)]
        named = filter(is_command, [*CODE_SPAN.findall(prose_of(rule.text)), *lines])
        for words in dict.fromkeys(words for line in named for words in split(line)):
            sessions = self._failed.get(words, {})
            latest = [self._digests[number] for number in takewhile(sessions.get, reversed(sessions))]
            if len(latest) >= _SESSIONS:
                yield Failing(" ".join(words), len(latest), latest[-1].at, latest[0].session)
