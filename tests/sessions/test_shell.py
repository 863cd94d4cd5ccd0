from random import Random

import pytest

from rematch_git.sessions.shell import LONGEST_SCRIPT, commands_in


def lines(script):
    return [" ".join(command.words) for command in commands_in(script)]


@pytest.mark.parametrize(
    "script",
    [
        "npm install",
        "cd web && npm install",
        "true; npm install &",
        "false || npm install 2>&1 | tail -3",
        "for d in a b; do (cd $d; npm install); done",
        "while true; do npm install; done",
        "if npm install; then :; fi",
        "case $x in a) npm install;; esac",
        "{ npm install; } > log",
        'echo "$(npm install)"',
        "out=`npm install`",
        "export A=$(npm install)",
        "diff <(npm install) x",
        "CI=1 A='b c' npm install",
        "env -i -u A B=1 npm install",
        "sudo -E -u root npm install",
        "timeout -k 5 30s npm install",
        "time -p npm install",
        "time (npm install)",
        "time { npm install; }",
        "! npm install",
        "time for d in a b; do npm install; done",
        "sudo -Eu root npm install",
        "ls | xargs -0I {} npm install",
        "ls | xargs -rn1 npm install",
        "ls | sort | head -3\nnpm install 2>&1 | tail",
        "ls | sort | head # three\nCI=1 npm install > log",
        "ls | sort | head\nls | sort | head\ncd web\nnpm install > log",
        "ls\n\\npm install",
        "ls | xargs -n 1 -I {} npm install",
        "nohup nice -n 5 npm install",
        "bash -c 'cd web && npm install'",
        "/bin/zsh -lc \"sudo sh -c 'npm install'\"",
        "bash -o pipefail -ec 'npm install'",
        "eval 'npm install'",
        "setup() { npm install; }; setup",
        "'npm' \"install\"",
        "\\npm \\\n  install",
        "npm > log install",
        "echo a\r\nnpm install\r\n",
        "cat <<EOF > f && npm install\ntext\nEOF",
        "cat <<'EOF'; npm install\ntext\nEOF",
        "cat > f <<-EOF\n\ttext\n\tEOF\nnpm install",
        "cat > a <<'A'\ntext\nA\n\\\nnpm install",
    ],
)
def test_a_command_is_found_wherever_it_runs(script):
    assert lines(script).count("npm install") == 1


@pytest.mark.parametrize(
    "script",
    [
        "echo npm install",
        "echo 'a; npm install'",
        'git commit -m "fix && npm install"',
        "git commit -m \"$(cat <<'EOF'\nit's done\nnpm install\nEOF\n)\"",
        "cat <<EOF\nnpm install\nEOF",
        "cat <<'EOF'\n$(npm install)\nEOF",
        "ls # npm install",
        "command -v npm install",
        "npx npm install",
        "uv run npm install",
        "bash script.sh -c 'npm install'",
        "unused() { npm install; }",
        "ssh host 'npm install'",
    ],
)
def test_text_that_does_not_run_here_is_no_command(script):
    assert "npm install" not in lines(script)


def test_a_substitution_runs_before_the_command_that_holds_it():
    assert [command.program for command in commands_in("a $(b) && c | /bin/d")] == ["b", "a", "c", "d"]


def test_a_commands_text_has_its_variables_and_here_document_but_no_other_command():
    _, commit, push = commands_in("lint && CI=1 git commit -F - <<EOF && git push\nSigned-off-by: x\nEOF")
    assert "CI=1" in commit.text
    assert "\nSigned-off-by: x\n" in commit.text
    assert "push" not in commit.text
    assert push.text == "git push"


@pytest.mark.parametrize(
    "script",
    [
        "npm install 'open",
        "if true; then npm install",
        "bash -c 'npm install \"'",
        "x" * (LONGEST_SCRIPT + 1),
        "(" * 5000 + "a" + ")" * 5000,
        "cat " + "<<A " * 400 + "\nA",
        "cat " + f"<<{'A' * 600} " * 3 + "\nA",
        "".join(f"f{n}() {{ f{n + 1}; f{n + 1}; }}; " for n in range(40)) + "f0",
    ],
    ids=range(8),
)
def test_what_cannot_be_parsed_or_is_too_large_has_no_commands(script):
    assert commands_in(script) is None


def test_any_text_gives_commands_or_none():
    random = Random(1)
    pieces = [
        *"'\"`\\\n;|&(){}<>#$= \0é",
        "<<E",
        "\nE\n",
        "$(",
        "sudo ",
        "bash -c ",
        "eval ",
        "f()",
        "time ",
        "x",
    ]
    for _ in range(1500):
        commands = commands_in("".join(random.choices(pieces, k=random.randrange(14))))
        assert all(command.words for command in commands or ())
