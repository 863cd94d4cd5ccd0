import pytest

from rematch_git.sessions.run_patterns import RunPattern, run_fault
from rematch_git.sessions.shell import commands_in

# For each pattern: the commands that match, and those that do not.
CASES = {
    "git commit -a": (['git commit -am"two words"'], ['git commit -m"a b"', "git commit -m '-a b'"]),
    "make check": (["make V=1 check"], ["make V=check", "make V=1 all"]),
    "npm ci": (["npm.cmd ci"], ["npm --json view ci"]),
    "git push": (
        ["git push", "git -C api push origin", "/usr/bin/git -c a=b --no-pager push", "git --git-dir=x push"],
        [
            "git stash push",
            "git -C push status",
            "git --no-pager stash push",
            "git",
            "gitk push",
            "git pushy",
        ],
    ),
    "git push -f|--force": (
        ["git push -f", "git push origin main --force", "git push -uf origin", "git push 2>&1 --force"],
        ["git push --force-with-lease", "git push --follow-tags", "git push -- -f", "git add -f"],
    ),
    "git commit -n|--no-verify": (
        ["git commit -nm x", "git commit -m x --no-verify"],
        [
            "git commit -m -n",
            "git commit -m'no'",
            "git commit -am '--no-verify is bad'",
            "git commit --amend",
        ],
    ),
    "git add -A|--all|.": (["git add .", "git add -A", "git add ./"], ["git add a.py", "git add ./a"]),
    "npm install|i|add": (
        ["npm i", "npm --prefix web add x", "npm -g install x", "npm --unknown value install"],
        ["pnpm install", "npm run install", "npm -s run install", "npm init"],
    ),
    "rm -rf": (["rm -rf x", "rm -fr x", "rm -r x -f", "sudo rm -rfv x"], ["rm -r x", "rm -f x"]),
    "go test -c": (["go test -c ./x"], ["go test -race ./x", "go test -count=1"]),
    "go test -tags e2e": (["go test ./... -tags e2e", "go test -tags=e2e ./..."], ["go test -tags unit"]),
    "pytest --cov=src": (["pytest --cov=src", "pytest x --cov src"], ["pytest --cov=lib"]),
    "python* -m pytest": (
        ["python3 -m pytest x", ".venv/bin/python -u -m pytest"],
        ["python -m pip", "pytest"],
    ),
    "mise run lint*": (["mise run lint", "mise run lint:go"], ["mise run fmt", "mise run fmt lint"]),
    "cargo fmt": (["cargo +nightly fmt"], ["cargo -p fmt test"]),
    "sudo": (["sudo make", "env A=1 sudo -u x make"], ["make sudo"]),
    "./gradlew check": (["./gradlew check", "../gradlew check"], ["gradle check"]),
    "bash scripts/x.sh": (["bash ./scripts/x.sh"], ["bash x.sh"]),
    "rm [id].tsx": (["rm '[id].tsx'"], ["rm i.tsx"]),
}


@pytest.mark.parametrize("pattern", CASES)
def test_a_pattern_matches_leading_arguments_and_options_anywhere(pattern):
    matching, others = CASES[pattern]
    assert run_fault(pattern) is None
    assert [
        line for line in matching + others if RunPattern(pattern).matches(commands_in(line)[0])
    ] == matching


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("make fmt && make lint", "one command"),
        ("npm install | i", "without spaces"),
        ("npm install|", "empty word"),
        ("git commit -m 'x", "quote"),
        ("--force", "program's name"),
        ("CI=1 make", "program's name"),
        ("npm (install|i)", "not a regular expression"),
        ("git push.*--force", "not a regular expression"),
        ("git push \u2013force", "long dash"),
        (r"npm\s+install", "not a regular expression"),
    ],
)
def test_what_could_never_match_is_a_fault(pattern, cause):
    assert cause in run_fault(pattern)
