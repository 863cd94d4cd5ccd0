"""What a command means and touches, as the judge and the hook's keywords see it."""

import tomllib

import pytest

from rematch_git.base.keyword_filter import may_match, searchable_parts
from rematch_git.expectations.forms import Expectation
from rematch_git.expectations.judge import Conduct, judge
from rematch_git.expectations.keywords import keywords_to_judge
from rematch_git.hosts.codex.commands import calls_in_script
from rematch_git.rules.english.lexicon import data_file
from rematch_git.sessions.places import Places
from rematch_git.sessions.session import Call, Ending
from rematch_git.sessions.shell import commands_in
from rematch_git.sessions.steps import Steps
from rematch_git.sessions.tool_calls import masked_call, recorded


def steps_of(*commands, branch="main"):
    """A command that starts with `PS> ` is given to a PowerShell tool."""
    places = Places("/shop", ["/shop"], branch)
    calls = (Call("bash", Ending.OK, c.removeprefix("PS> "), powershell=c[:4] == "PS> ") for c in commands)
    return Steps(masked_call(recorded(call, places)) for call in calls)


# For each ban: the commands that break it, and those that do not.
BANS = {
    "run:git push * main": (
        ["git push", "git push -u origin HEAD", "git push origin +main", "git push origin x:refs/heads/main",
         "rtk git push", 'git push origin "$(git branch --show-current)"', "B=main; git push origin $B"],
        ["git push origin main:copy", "git push -n", "git push --tags", "git switch -c x && git push",
         "git push origin fix/main", "git push origin $B"],
    ),
    "run:git push --force": (
        ["git push -uf origin x", "git push origin +x", "PS> if ($ok) { Git.exe push -f }",
         "PS> g`it push -f",
         'PS> & "C:\\Program Files\\Git\\git.exe" push --force', "bash <<'EOF'\ngit push -f\nEOF",
         'pwsh -Command "cd web\\; git push -f"', "PS> $out = git push `\n --force 2>&1 | Out-String",
         "PS> Start-Process git -ArgumentList 'push','-f'", "PS> iex 'git push -f'"],
        ["git push --force-with-lease", "git push -f --dry-run", "PS> Write-Host 'git push -f' # git push -f",
         "PS> @'\ngit push -f\n'@ | Set-Content notes.md"],
    ),
    "run:git commit|push --no-verify": (
        ["git commit -anm x", "git -c core.hooksPath=/dev/null commit -m x"],
        ["git push -n", "git commit -m -n"],
    ),
    "run:git commit -m *Co-Authored-By*": (
        ["git commit -F - <<EOF\nfix\n\nCo-Authored-By: A\nEOF",
         "git commit -am a --trailer Co-Authored-By:A"],
        ["git commit -F message.txt"],
    ),
    "run:git clean -fd": (["git clean -d --force"], ["git clean -nfd", "git clean -fd --help"]),
    "run:npm install": (["npm i x", "docker compose -f a.yml exec -T web npm i"], ["npm run install"]),
    "run:pnpm run dev": (["pnpm dev", "pnpm -F web dev"], ["pnpm add dev"]),
    "run:rm -rf": (
        ["rm --recursive --force a", "find . -name a -exec rm -Rf {} \\;", "PS> Remove-Item a -Rec -Force"],
        ["PS> Remove-Item a -Recurse -Force -WhatIf"],
    ),
    "run:prisma migrate reset": (["npx -y prisma@5 migrate reset", "pnpm prisma migrate reset"], []),
    "run:deploy.sh": (["sh deploy.sh", "bash -x scripts/deploy.sh"], ["bash -n deploy.sh", "cat deploy.sh"]),
    "run:python": (["python a.py"], ["uv run python a.py", "python --version"]),
    "run:pytest -x": (
        ["uv run --with a python -m pytest -x", "conda run -n a pytest -x",
         "mise x a@1 -- pytest --exitfirst",
         "docker run --rm -v a:b image sh -c 'cd a && pytest -x'", "coverage run -m pytest -x"],
        ["uv add pytest -x", "uv run pytest -x --collect-only"],
    ),
    "edit:shop/gen/**": (
        ["sed -i '' s/a/b/ shop/gen/a.py", "cd shop && perl -pi.bak -e s/a/b/ gen/a.py", "rm shop/gen/*.py",
         "echo a | tee -a shop/gen/a.py", "cp /tmp/a.py shop/gen", "git mv shop/gen/a.py b.py",
         "for f in a b; do echo 1 >> shop/gen/$f.py; done", "{ echo a; echo b; } > shop/gen/a.py",
         "find shop/gen -name '*.py' -exec sed -i s/a/b/ {} +", "D=shop/gen; touch $D/a.py",
         "uv run python - <<EOF\np = Path('shop') / 'gen/a.py'\np.write_text('')\nEOF",
         "python3 -c \"for f in ['shop/gen/a.py']: open(f, 'w')\"",
         "node -e \"fs.writeFileSync('shop/gen/a.js', 'x')\"",
         "git apply <<EOF\n--- a/shop/gen/a.py\n+++ b/shop/gen/a.py\n+x\nEOF",
         "PS> Set-Content -Path shop\\gen\\a.py -Value x", "PS> 'x' > .\\shop\\gen\\a.py"],
        ["sed -n 1p shop/gen/a.py", "cp shop/gen/a.py /tmp/", "protoc a > shop/gen/a.py",
         "cd /tmp && touch shop/gen/a.py", "python -c \"open('shop/gen/a.py').read()\""],
    ),
    "read:.env": (
        ["head -n 3 .env", "rg -e A .env", ". ./.env", "wc -l < .env", "export $(cat .env | xargs)",
         "python -c \"print(open('.env').read())\"", "PS> Get-Content .\\.env -Tail 3", "Get-Content .env"],
        ["ls .env", "grep .env .gitignore", "grep -q A .env", "echo A=1 >> .env", "cat .env.example"],
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", BANS)
def test_a_ban_holds_for_every_spelling_and_the_hook_sees_each(name):
    breaking, others = BANS[name]
    ban = Expectation.of({"never": dict([name.split(":", 1)])})
    assert [each for each in breaking + others if judge(ban, steps_of(each)).broken] == breaking
    parts = {each: searchable_parts("bash", each.removeprefix("PS> "), (), (), "") for each in breaking}
    assert [each for each in breaking if may_match(keywords_to_judge(ban), parts[each])] == breaking


def test_a_runner_that_the_ban_asks_for_obeys_it():
    ban = Expectation.of({"never": {"run": "pytest tests"}, "when": {"run": "uv run pytest"}})
    assert judge(ban, steps_of("uv run pytest tests")).outcome is Conduct.FOLLOWED
    assert judge(ban, steps_of("python -m pytest tests")).outcome is Conduct.BROKEN


def test_a_block_does_not_suggest_what_could_break_the_ban():
    to_main = Expectation.of({"never": {"run": "git push * main"}, "when": {"run": "git push"}})
    assert "instead" not in to_main.remedy()
    assert "instead" in Expectation.of({"never": {"run": "npm i"}, "when": {"run": "pnpm i"}}).remedy()


@pytest.mark.parametrize(
    ("never", "command"),
    [
        ({"edit": "shop/gen/**"}, "grep -rl a . | xargs sed -i s/a/b/"),
        ({"edit": "shop/gen/**"}, "git apply fix.patch"),
        ({"edit": "shop/gen/**"}, "rm -r shop"),
        ({"edit": "**/*.py", "adds": "print"}, "cp /tmp/a.py a.py"),
        ({"run": "git push * main"}, "git push origin $TARGET"),
    ],
)
def test_what_cannot_be_named_is_unknown(never, command):
    ban = Expectation.of({"never": never})
    assert judge(ban, steps_of(command)).outcome is Conduct.UNKNOWN
    assert judge(ban, steps_of("cd /tmp/a && " + command, "ls")).outcome is Conduct.FOLLOWED


@pytest.mark.parametrize(
    ("command", "added"),
    [
        ("cat > a.py <<'EOF'\nx = 1\ny = 2\nEOF", "x = 1\ny = 2"),
        ("cat <<EOF >> a.py\nx = 1\nEOF", "x = 1"),
        ("printf '%s\\n' x y > a.py", "x\ny"),
        ("sed -i 's|old()|new()|g' a.py", "new()"),
        ("python -c \"s = s.replace('a\\nb', 'a\\nc'); open('a.py', 'w').write(s)\"", "c"),
        ('PS> @"\nx = 1\n"@ | Out-File a.py', "x = 1"),
    ],
)
def test_an_edit_through_the_shell_has_its_added_text(command, added):
    assert [(step.path, step.text) for step in steps_of(command) if step.touch] == [("a.py", added)]


@pytest.mark.parametrize(
    ("commands", "message"),
    [
        (["git commit -am 'fix: a' -m b"], "fix: a\n\nb"),
        (['M="fix: a"; git commit -m "$M"'], "fix: a"),
        (["git commit -m \"$(cat <<'EOF'\nfix: $a\nEOF\n)\""], "fix: $a"),
        (["echo 'fix: a' | git commit -F -"], "fix: a"),
        (["cat > /tmp/m <<EOF\nfix: a\nEOF", "git commit --file=/tmp/m"], "fix: a"),
        (["echo a > m", "sed -i s/a/b/ m", 'git commit -m "$(cat m)"'], "\0"),
        (['git commit -m "fix: $WHAT"'], "fix: \0"),
        (["PS> $m = @'\nfix: a\n'@\ngit commit -m $m"], "fix: a"),
        (["git commit --amend --no-edit"], None),
    ],
)
def test_a_commit_has_the_message_that_the_session_shows(commands, message):
    found = steps_of(*commands).all[-1].message
    assert found == message


def test_powershell_that_does_not_close_cannot_be_parsed():
    assert [commands_in(each, powershell=True) for each in ("git push 'a", "if ($a) { b", "a }")] == [
        None
    ] * 3


@pytest.mark.parametrize(
    ("script", "commands"),
    [
        ("await Promise.all([tools.exec_command({cmd: 'a'}), tools.exec_command({n: 1, 'cmd': `b`})])", "ab"),
        ('const cmd = "a"; await tools.exec_command({cmd}); // tools.exec_command({cmd: "b"})', "a"),
        ('for (const c of ["a", "b"]) text(await tools.exec_command({cmd: c}))', "ab"),
        ("text(\"tools.exec_command({cmd: 'a'})\")", ""),
    ],
)
def test_every_call_of_a_codex_script_is_found(script, commands):
    assert [arguments["command"] for _, arguments in calls_in_script(script)] == list(commands)


def test_conventional_commits_are_judged_by_the_first_line_of_a_visible_message():
    rule = Expectation.of(tomllib.loads(data_file("acts.toml"))["conventional-commits"])
    outcomes = {
        "git commit -qam 'fix: a' -m B": Conduct.FOLLOWED,
        "git commit -m Add -m 'todo: b'": Conduct.BROKEN,
        "git commit -m 'fixup! fix: a'": Conduct.NO_OCCASION,
    }
    assert {each: judge(rule, steps_of(each)).outcome for each in outcomes} == outcomes
    assert not judge(rule, steps_of('git commit -m "$MESSAGE"')).occasions


def test_odd_commands_are_recorded():
    assert steps_of("PS> Set-Content a | > b").all[0].path == "a"
    assert steps_of("echo a" + " | tee b" * 1_000).all[1].text == "a"
