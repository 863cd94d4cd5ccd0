import json

import pytest

from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.judge import Conduct, judge
from rematch_git.rules.script_bodies import with_script_bodies
from rematch_git.sessions.places import Places
from rematch_git.sessions.session import Call, Ending
from rematch_git.sessions.steps import Steps
from rematch_git.sessions.tool_calls import recorded

FILES = {
    "package.json": json.dumps({"scripts": {"test": "vitest run", "all": "tsc && pnpm test", "b": "pnpm b"}}),
    "api/package.json": json.dumps({"scripts": {"test": "jest"}}),
    "Makefile": "check: unit\n\t@echo done\nunit:\n\tnpx vitest\n",
    "justfile": "ci:\n    ./check.sh\n",
    "check.sh": "#!/bin/sh\nset -e\nmake check\n",
    "mise.toml": '[tasks.ci]\nrun = "vitest"\n',
    "mise-tasks/all": '#!/bin/sh\n#MISE depends=["ci"]\n',
}
MUST = Expectation.of({"must": {"run": "vitest"}, "before": {"run": "git commit"}})


@pytest.fixture
def steps_of(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    places = Places(str(tmp_path), [str(tmp_path)])
    return lambda command: Steps([with_script_bodies(recorded(Call("bash", Ending.OK, command), places))])


def test_a_task_counts_as_the_commands_in_it(steps_of):
    running = ["pnpm test", "npm run all", "make check", "just ci", "sh check.sh", "mise run all"]
    others = ["cd api && npm test", "pnpm -F api test", "make -n check", "pnpm b", "bun test", "cat check.sh"]
    judged = {each: judge(MUST, steps_of(f"{each} && git commit")) for each in running + others}
    assert [each for each in judged if judged[each].outcome is Conduct.FOLLOWED] == running


def test_a_line_of_a_task_breaks_no_ban(steps_of):
    assert not judge(Expectation.of({"never": {"run": "vitest run"}}), steps_of("pnpm test")).broken
