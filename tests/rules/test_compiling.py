"""Each case gives a rule, steps that break it, and steps that keep it. `@path text` is an edit."""

import pytest

from rematch_git.expectations.judge import Conduct, judge
from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.english.reader import expectations_for
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.tasks import Tasks
from rematch_git.sessions.shell import commands_in
from rematch_git.sessions.steps import Edit, Steps, ToolCall

FILES = {
    "src/a.ts": "",
    "api/a.go": "",
    "tool/a.py": "",
    "api/s.graphql": "",
    "package.json": '{"scripts": {"lint": "eslint .", "check": "tsc && npm run lint"}}',
    "Makefile": "all: vet\nvet:\n\t@go vet ./...\n",
}
SCOPE = Scope(ProjectContents(FILES, Tasks.read(FILES, FILES.get)))
TS, GO, PY, COMMIT = "@src/a.ts x", "@api/a.go x", "@tool/a.py x", "git commit -m x"
BODY = "\tn++\n" * 6 + "}\n"
GO_TEST = "@api/a_test.go func TestSum(t *testing.T) {\n"

CASES = [
    ("Use pnpm, not npm.", ["npm i zod"], ["pnpm add zod", "npm view zod", "npm i -g tool"]),
    ("Always use `pnpm` (never `npm` or `yarn`).", ["yarn add zod"], ["pnpm i"]),
    ("Don't use `npm install`, use `pnpm install`", ["npm i"], ["pnpm install"]),
    ("no, don't use npm here. Use pnpm instead.", ["npm install"], ["pnpm install"]),
    ("Use `bun` for package and script operations.", ["npm run build"], ["bun run build"]),
    ("**Package manager**: pnpm (not npm)", ["npm ci"], ["pnpm i"]),
    ("Use `uv` only for Python packages (no `pip`, no `uv pip`).", ["python -m pip install x"], ["uv add x"]),
    ("Use `bun run test` instead of `bun test`.", ["bun test a.ts"], ["bun run test"]),
    ("Always use `uv run` for Python commands.", ["pytest -q"], ["uv run pytest"]),
    ("**NEVER** run `git push --force`.", ["git push -f origin x"], ["git push --force-with-lease"]),
    ("Never use `--no-verify`", ["git commit --no-verify -m x"], [COMMIT]),
    ("Things you must never do: Run `git reset --hard`", ["git reset --hard HEAD"], ["git reset a.ts"]),
    ("❌ `git add -A` or `git add .`", ["git add ."], ["git add src/a.ts"]),
    ("Do not use `git stash`; it is shared.", ["git stash"], ["git stash list"]),
    ("Never force push.", ["git push --force"], ["git push"]),
    (
        "Stage with care, and never push directly to `main`.",
        ["git push origin HEAD:main"],
        ["git push origin x"],
    ),
    ("Do not add `Co-Authored-By` lines to commits.", ['git commit -m "a\n\nCo-Authored-By: b"'], [COMMIT]),
    ("Use Conventional Commits.", ['git commit -m "Add a"'], ['git commit -m "feat(a): add"']),
    ("Do not edit files in `src/gen/` by hand.", ["@src/gen/a.ts x"], [TS]),
    ("Never modify pnpm-lock.yaml directly", ["@pnpm-lock.yaml x"], [TS]),
    ("`dist/` is generated. Do not edit it.", ["@dist/a.js x"], [TS]),
    ("`src/routes.gen.ts` - generated (DO NOT EDIT)", ["@src/routes.gen.ts x"], [TS]),
    (
        "Never use `console.log`.",
        ["@src/a.ts console.log(1)"],
        ["@src/a.ts // console.log", "@a.md console.log"],
    ),
    ("No `any` types", ["@src/a.ts let a: any = 1"], ["@src/a.ts say('note: any time')"]),
    ("Always run `pnpm lint` before committing.", [TS, COMMIT], [TS, "pnpm run lint:fix", COMMIT]),
    ("Run npm run lint before every commit", ["npm run lint", TS, COMMIT], [TS, "npm run check", COMMIT]),
    (
        "Run `npm run lint` before committing; CI fails without it.",
        [TS, COMMIT],
        [TS, "npx eslint src", COMMIT],
    ),
    ("Before pushing, run `go vet ./...`.", [GO, "git push"], [GO, "make all", TS, "git push"]),
    ("`bun run test` must pass before you commit.", [TS, COMMIT], [TS, "bun test", "@README.md x", COMMIT]),
    (
        "Run `make fmt lint` before opening a PR.",
        [GO, "make fmt", "gh pr create"],
        [GO, "make lint fmt", "gh pr create"],
    ),
    (
        "Run `pytest` locally and ensure it passes before committing.",
        [PY, COMMIT],
        [PY, "uv run pytest a", COMMIT],
    ),
    ("After making changes, run `uv run ruff check .`", [PY], [PY, "python -m ruff check tool"]),
    ("Run `./scripts/fmt.sh` before committing", [GO, COMMIT], [GO, "bash scripts/fmt.sh", COMMIT]),
    ("Run `just a` or `just b` before committing.", [GO, COMMIT], [GO, "just b", COMMIT]),
    ("Run the tests before committing.", [GO, "ls tests", COMMIT], [GO, "go test ./...", COMMIT]),
    (
        "Always run before committing: (1) `ruff check .` (2) `mypy .`",
        [PY, "mypy", COMMIT],
        [PY, "mypy; ruff check", COMMIT],
    ),
    (
        "Before you commit:\n```sh\ncd src\nnpm test  # all\nmake e2e  # if the UI changed\n```",
        [TS, COMMIT],
        [TS, "npm test", COMMIT],
    ),
    ("After editing `api/*.proto`, run `make gen`.", ["@api/a.proto x"], ["@api/a.proto x", "make gen", GO]),
    ("Run `gofmt -w .` after changing Go files.", [GO], [GO, "go fmt ./...", TS]),
    ("Build:\n```sh\n# Needed after changing api/s.graphql\nmake gen\n```", ["@api/s.graphql x"], [GO]),
    (
        "When you change `src/cli.ts`, update `README.md`.",
        ["@src/cli.ts x"],
        ["@README.md x", "@src/cli.ts x"],
    ),
    ("Use pnpm, never npm/yarn.", ["yarn add zod"], ["pnpm add zod"]),
    ("Forbidden: These lose work: `git stash` - hides it", ["git stash"], ["git status"]),
    ("Never commit `.env` files.", ["git add a.ts web/.env"], ["git add .env.example"]),
    ("After you finish: uv run python -m pytest", [PY, "uv run ruff check"], [PY, "pytest"]),
    ("Run `cargo +nightly fmt` after changing anything", [GO, "cargo test"], [GO, "cargo fmt"]),
    ("Format code with `go fmt` or `make fmt`", [GO], [GO, "make fmt"]),
    ("Use `gofumpt` for all Go files.", [GO], [GO, "gofumpt -w .", TS]),
    ("Run `make e2e` when changing tools", [PY], [GO]),
    ("All commits must pass `make vet`.", [GO, COMMIT], [GO, "make vet", COMMIT]),
    ("Read `Makefile` before writing Go code.", [GO], [TS]),
    ("don't use `python`, use `python3`", ["python a.py"], ["python3 a.py"]),
    ("Parts are in `src/`, and others' in `src/ui/` (do not edit directly).", ["@src/ui/a.ts x"], [TS]),
    ("Run `.venv/bin/pytest` before committing.", [PY, COMMIT], [PY, "pytest", COMMIT]),
    ("Start every change with `git fetch origin`.", [TS], ["git fetch", TS]),
    ("All tests must pass before committing.", [GO, COMMIT], [GO, "go test ./...", COMMIT]),
    (
        "Run lint, typecheck and tests before pushing",
        [TS, "npm test", "git push"],
        [TS, "make ci", "git push"],
    ),
    (
        "Format code with Prettier (`pnpm format`) before committing",
        [TS, COMMIT],
        [TS, "pnpm format", COMMIT],
    ),
    ("Always run `make vet` after implementation to confirm it builds", [GO], [GO, "make vet"]),
    ("Run `pnpm check` after making changes to catch errors.", [TS], [TS, "pnpm check"]),
    ("Verify your changes with `make vet`.", [GO], [GO, "make vet"]),
    ("Do not push without running `make vet` first.", [GO, "git push"], [GO, "make vet", "git push"]),
    ("Never commit code that fails `make vet`", [GO, COMMIT], [GO, "make vet", COMMIT]),
    ("Always check `git diff` before committing", [GO, COMMIT], [GO, "git diff --cached", COMMIT]),
    ("For Go changes, run `make vet`.", [GO], [TS]),
    ("Run `make graphql` after schema changes", ["@api/s.graphql x"], [GO]),
    ("Invoke the `tdd` skill before writing Go code.", [GO], ["/tdd", GO]),
    ("Before editing Go code, use `/go:survey` to find helpers.", [GO], ["/go:survey", GO]),
    ("Do not use `pip`, use `python -m pip`", ["pip install a"], ["python -m pip install a"]),
    ("Run “make vet” before committing.", [GO, COMMIT], [GO, "make vet", COMMIT]),
    ("Run ``make vet`` before committing.", [GO, COMMIT], [GO, "make vet", COMMIT]),
    ("Package manager: pnpm (required)", ["npm i"], ["pnpm i"]),
    ("Always run scripts with uv run.", ["python a.py"], ["uv run a.py"]),
    ("To run the tests, use `bun run test:ci`.", ["bun run test 2>&1"], ["bun run test a.ts", "bun test"]),
    ("Always use `make test` to run tests", ["go test ./..."], ["go test ./... -run Sum", "go test ./api"]),
    ("No AI attribution in commits", ['git commit -m "a\n\nCo-Authored-By: Claude"'], [COMMIT]),
    ("Sign off commits with `git commit -s`.", [COMMIT], ["git commit -sm x", "git commit -s -m x"]),
    ("Commit format: `type(scope): subject`", [COMMIT], ['git commit -m "fix: x"']),
    ("NEVER use --no-verify when committing", ["git commit --no-verify"], [COMMIT]),
    ("**.env**: holds keys. Copy `env.txt`; never commit this file", ["git add .env"], ["git add env.txt"]),
    ("Never commit secrets or your `.env` file to git.", ["git add .env"], ["git add a.ts"]),
    ("Never manually edit lock files", ["@web/yarn.lock x"], [TS]),
    ("Never use `# type: ignore`", ["@tool/a.py a = 1  # type: ignore"], [PY]),
    ("Do not add `eslint-disable` comments", ["@src/a.ts // eslint-disable-line"], [TS]),
    ("Return errors, don't panic.", ["@api/a.go \tpanic(err)"], ["@api/a.go func MustA() {\n\tpanic(err)"]),
    (
        "In the `tool` package, use `NewForm()` instead of `huh.NewForm()`.",
        ["@tool/a.go huh.NewForm(a)"],
        ["@b.go huh.NewForm(a)", "@tool/a.go func NewForm() {\n\thuh.NewForm(a)"],
    ),
    (
        "All files must include the license header.",
        [f"@api/b.go package api\n{BODY}"],
        [f"@api/b.go // Copyright\npackage api\n{BODY}", "@api/a.go package renamed\n"],
    ),
    (
        "Always use `t.Parallel()` in tests.",
        [GO_TEST + BODY],
        [f"{GO_TEST}\tt.Parallel()\n{BODY}", f"{GO_TEST}\tenterRepository(t)\n{BODY}", GO_TEST],
    ),
]

SILENT = [
    "Build with `make`.",
    "Never run `terraform apply` without a saved plan.",
    "Do not run `npm run build` unless asked.",
    "Do not use `git stash` on shared checkouts.",
    "Never run `make deploy`. Only do so when the user asks.",
    "When the server is up, never run `make build`.",
    "Never use `find` in a loop.",
    "Don't use `fmt.Println()` for errors.",
    "In the `cli` package: use `NewForm()` instead of `huh.NewForm()`.",
    "Never edit `db/migrations/`.",
    "Do not modify `package.json` scripts.",
    "Types are generated from `schema.json`; do not edit them.",
    "The pre-commit hook runs `make lint` before each commit.",
    "No need to run `make lint` before committing.",
    "Do not run the linter before committing.",
    "Consider running `make bench` before pushing.",
    "Run `make gen` after schema changes.",
    "If you touched the UI, run `npm run e2e` before committing.",
    "Frontend: run `npm run lint` before committing.",
    "Run `make release` before tagging.",
    "Use `npm run dev` to start the server.",
    "PR titles must follow Conventional Commits.",
    "Adding a dependency: run `pnpm audit` before committing.",
    "Run `make gen` when changing the API.",
    "Never force push to `main`.",
    "This project uses `uv` for dependency management.",
    "To run tests, use `make test`.",
    "For integration tests, use `npm run test:e2e`.",
    "Never commit without asking.",
    "Tests must pass before a release.",
    "Never commit this file.",
    "Run `make vet` after making changes to the parser.",
    "Don't panic in handlers.",
]


def call(step):
    if step.startswith("/"):
        return ToolCall("Skill", reads=(f"skill:/{step}/SKILL.md",))
    if not step.startswith("@"):
        return ToolCall("bash", command=step, commands=commands_in(step))
    return ToolCall("edit", edits=(Edit(*step[1:].split(" ", 1)),))


def is_broken(expectations, steps):
    return any(judge(each, Steps(map(call, steps))).outcome is Conduct.BROKEN for each in expectations)


@pytest.mark.parametrize(("rule", "breaking", "keeping"), CASES, ids=[case[0] for case in CASES])
def test_a_plain_shape_is_broken_by_what_it_forbids_and_by_nothing_else(rule, breaking, keeping):
    expectations = expectations_for(rule, (), SCOPE)
    assert is_broken(expectations, breaking)
    assert not is_broken(expectations, keeping)


@pytest.mark.parametrize("rule", SILENT)
def test_a_rule_with_a_condition_or_a_doubt_gets_no_expectation(rule):
    assert expectations_for(rule, (), SCOPE) == ()


def test_a_heading_says_when_a_block_of_commands_is_due():
    block = "```bash\nmise run fmt\nmise run lint && git add -u\n```"
    found = expectations_for(block, ("Shop", "Before every commit"))
    assert [each.must.values[0] for each in found] == ["mise run fmt", "mise run lint"]
    assert expectations_for(block, ("Shop", "Commands")) == ()


def test_a_nested_file_speaks_of_its_own_folder():
    (found,) = expectations_for("Run `make vet` before committing.", (), Scope(SCOPE.contents, ("api/**",)))
    assert is_broken([found], [GO, COMMIT])
    assert not is_broken([found], [TS, COMMIT])


def test_a_long_run_of_purposes_is_not_tried_in_every_way():
    assert expectations_for("Never use `npm` " + "for all " * 200 + "9") == ()


def test_a_projects_name_in_the_title_confines_no_rule_to_a_part_of_it():
    assert expectations_for("Use pnpm, not npm.", ("Shop Backend: Agent Guide", "Tools"))
    assert not expectations_for("Use pnpm, not npm.", ("Agent Guide", "Backend"))


def test_a_task_that_does_the_same_as_the_named_one_is_not_banned():
    files = {"package.json": '{"scripts": {"test": "turbo run test", "test:ci": "turbo run test"}}'}
    scope = Scope(ProjectContents(files, Tasks.read(files, files.get)))
    assert not expectations_for("To run the tests, use `bun run test:ci`.", (), scope)


def test_what_to_do_instead_leaves_out_the_banned_spelling():
    (found,) = expectations_for("Use `python`, not `python3`.")
    assert (found.never.values, found.when.values) == (("python3",), ("python",))
