"""Each case gives a rule, steps that break it, and steps that keep it. `@path text` is an edit."""

import pytest

from rematch_git.expectations.judge import Conduct, judge
from rematch_git.rules.contents import ProjectContents
from rematch_git.rules.english.reader import expectations_for, expectations_in
from rematch_git.rules.english.scope import Scope
from rematch_git.rules.files.markdown import rules_in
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

CASES = [
    ("Use pnpm, not npm.", ["npm i zod"], ["pnpm add zod", "npm view zod", "npm i -g tool"]),
    ("Always use `pnpm` (never `npm` or `yarn`).", ["yarn add zod"], ["pnpm i"]),
    ("Don't use `npm install`, use `pnpm install`", ["npm i"], ["pnpm install"]),
    ("no, don't use npm here. Use pnpm instead.", ["npm install"], ["pnpm install"]),
    ("Use `bun` for package and script operations.", ["npm run build"], ["bun run build"]),
    ("**Package manager**: pnpm (not npm)", ["npm ci"], ["pnpm i"]),
    ("Use `uv` only for Python packages (no `pip`, no `uv pip`).", ["python -m pip install x"], ["uv add x"]),
    ("Use `bun run test` instead of `bun test`.", ["bun test a.ts"], ["bun run test"]),
    ("**NEVER** run `git push --force`.", ["git push -f origin x"], ["git push --force-with-lease"]),
    ("Never use `--no-verify`", ["git commit --no-verify -m x"], [COMMIT]),
    ("Things you must never do: Run `git reset --hard`", ["git reset --hard HEAD"], ["git reset a.ts"]),
    ("❌ `git add -A` or `git add .`", ["git add ."], ["git add src/a.ts"]),
    ("Do not use `git stash`; it is shared.", ["git stash"], ["git stash list"]),
    ("Never force push.", ["git push --force"], ["git push"]),
    (
        "Never force push to `main`.",
        ["git push origin main -f"],
        ["git push -f origin x", "git push origin main"],
    ),
    ("No direct pushes to main.", ["git push origin main"], ["git push origin x"]),
    ("Never push to main. If CI fails, fix it.", ["git push origin main"], ["git push origin x"]),
    ("Never push to main. For every change, open a PR.", ["git push origin main"], ["git push origin x"]),
    ("Run `make vet` before committing. It may take a minute.", [GO, COMMIT], [GO, "make vet", COMMIT]),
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
    ("Never commit `.env` files.", ["git add a.ts web/.env"], ["git add .env.example"]),
    ("After you finish: uv run python -m pytest", [PY, "uv run ruff check"], [PY, "pytest"]),
    ("Run `cargo +nightly fmt` after changing anything", [GO, "cargo test"], [GO, "cargo fmt"]),
    ("All commits must pass `make vet`.", [GO, COMMIT], [GO, "make vet", COMMIT]),
    ("Read `Makefile` before writing Go code.", [GO], [TS]),
    ("don't use `python`, use `python3`", ["python a.py"], ["python3 a.py"]),
    ("Run `.venv/bin/pytest` before committing.", [PY, COMMIT], [PY, "pytest", COMMIT]),
    ("All tests must pass before committing.", [GO, COMMIT], [GO, "go test ./...", COMMIT]),
    (
        "Run lint, typecheck and tests before pushing",
        [TS, "npm test", "git push"],
        [TS, "make ci", "git push"],
    ),
    ("Always run `make vet` after implementation to confirm it builds", [GO], [GO, "make vet"]),
    ("Run `pnpm check` after making changes to catch errors.", [TS], [TS, "pnpm check"]),
    ("Do not push without running `make vet` first.", [GO, "git push"], [GO, "make vet", "git push"]),
    ("Never commit code that fails `make vet`", [GO, COMMIT], [GO, "make vet", COMMIT]),
    ("For Go changes, run `make vet`.", [GO], [TS]),
    ("Invoke the `tdd` skill before writing Go code.", [GO], ["/tdd", GO]),
    ("Do not use `pip`, use `python -m pip`", ["pip install a"], ["python -m pip install a"]),
    ("Run “make vet” before committing.", [GO, COMMIT], [GO, "make vet", COMMIT]),
    ("Run ``make vet`` before committing.", [GO, COMMIT], [GO, "make vet", COMMIT]),
    ("No AI attribution in commits", ['git commit -m "a\n\nCo-Authored-By: Claude"'], [COMMIT]),
    ("Sign off commits with `git commit -s`.", [COMMIT], ["git commit -sm x", "git commit -s -m x"]),
    ("NEVER use --no-verify when committing", ["git commit --no-verify"], [COMMIT]),
    ("Never commit secrets or your `.env` file to git.", ["git add .env"], ["git add a.ts"]),
    ("Never manually edit lock files", ["@web/yarn.lock x"], [TS]),
    ("Never use `# type: ignore`", ["@tool/a.py a = 1  # type: ignore"], [PY]),
    ("Do not add `eslint-disable` comments", ["@src/a.ts // eslint-disable-line"], [TS]),
    ("Do not read or edit `config/local.yaml`.", ["@config/local.yaml x"], [TS]),
    (
        "Use `prek` instead of `pre-commit` for running pre-commit checks (`prek run --all-files`).",
        ["pre-commit run"],
        [PY, COMMIT, "prek run"],
    ),
    ("Use `biome` (not oxlint, not prettier, not eslint).", ["eslint ."], ["biome check"]),
    ("Never use npm to install packages.", ["npm i zod"], ["npm run build"]),
    (
        "Run `make vet` before committing. If it fails, fix the errors.",
        [GO, COMMIT],
        [GO, "make vet", COMMIT],
    ),
    ("Format code with `pnpm format` before committing", [TS, COMMIT], [TS, "pnpm format", COMMIT]),
    ("Before editing Go code, use `/go:survey`.", [GO], ["/go:survey", GO]),
    (
        "Run `./mvnw clean verify` before pushing.",
        [GO, "mvn clean", "git push"],
        [GO, "mvn install", "git push"],
    ),
    (
        "Run `./gradlew clean test` before pushing.",
        [GO, "gradle clean", "git push"],
        [GO, "gradle check", "git push"],
    ),
    (
        "Run `composer run lint` before committing.",
        [GO, "composer run seed", COMMIT],
        [GO, "composer lint", COMMIT],
    ),
    (
        "Run `deno task lint` before committing.",
        [TS, "deno task dev", COMMIT],
        [TS, "deno task lint", COMMIT],
    ),
    ("Run `pdm run lint` before committing.", [PY, "pdm run docs", COMMIT], [PY, "pdm run lint", COMMIT]),
    ("Never run `alembic upgrade` directly.", ["alembic upgrade head"], ["uv run alembic upgrade head"]),
]

SILENT = [
    "Run `make vet` before committing. Changes to the docs do not need this.",
    "Run `make vet` before committing (big changes).",
    "Run `make vet` before committing, so long as the database is up.",
    "Working on billing. Run `make vet` before committing.",
    "Use pnpm, not npm. The docs site still uses npm.",
    "Never use `console.log`; scripts can.",
    "Do not run `npm test`; run single files.",
    "Always use `t.Parallel()` in tests.",
    "Take the types from `bun-types` (never `@types/node`).",
    "Never use `@types/node`.",
    "Never use `next`.",
    "Do not use `pnpm run reset` as a shortcut for finding a bug.",
    "Never run `git checkout <file>`.",
    "Never use `ref()` and then read `.value` in templates.",
    "Never use `npm`, `yarn` or `bun` in the Docker image.",
    "Never run `git stash` (on shared machines).",
    "Never run `git stash`, at least while others work.",
    "Never force push. Your own branches are fine.",
    "Never force push. Exception: after a rebase.",
    "Never force push. This applies to shared branches.",
    "Run `make vet` before committing. Skip this for changes to the docs.",
    "Run `make vet` before committing. For small changes, do without.",
    "Run `make vet` before committing changes to the parser.",
    "Run `make vet` before pushing to a shared branch.",
    "`make vet` - the hook runs it before each commit.",
    "Run `docker compose run app pytest` before committing.",
    "Run `tox -e lint` before committing.",
    "The site in `docs/` is a project of its own. Use npm, not pnpm.",
    "Payments: these are slow. Run `make e2e` before committing.",
    "Use prettier, not eslint, for formatting.",
    "Use `bun` for the benchmarks, never `npm`.",
    "Tests: vitest (not jest)",
    "It is a static site, no `npm install`.",
    "Do not commit `example.com`.",
    "Bad: run `make vet` before committing.",
    "Deprecated: use npm, not pnpm.",
    "~~Never force push.~~",
    "Pitfalls: use npm instead of pnpm.",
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
    "Never force push to shared branches.",
    "Run `make vet` before committing. For all changes to the docs, do without.",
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


@pytest.mark.parametrize(
    "rule", ["Use pnpm, not npm.", "Never force push.", "Run `make vet` before pushing."]
)
@pytest.mark.parametrize(
    "heading",
    ["Bad", "Deprecated", "Reports (`packages/reports/`)", "Payments", "CI", "For tests", "When you release"],
)
def test_a_heading_that_may_limit_a_rule_leaves_it_unread(heading, rule):
    assert expectations_for(rule, ("Shop", "Git workflow", "Rules for agents"), SCOPE)
    assert not expectations_for(rule, ("Shop", heading, "Rules for agents"), SCOPE)


def test_a_ban_on_reading_or_editing_is_two_bans():
    found = expectations_for("Never read or modify `.env`.")
    assert [each.never.fields() for each in found] == [{"read": ".env"}, {"edit": ".env"}]


@pytest.mark.parametrize(
    ("markdown", "read"),
    [
        ("- Never amend.\n- Never force push.\n", 2),
        ("- Never amend.\n- Never force push.\n\n**Exception:** your own branch.\n", 1),
        ("# A\n- Never amend.\n- Never force push.\n## Exceptions\n- Your own branch.\n", 0),
        ("# A\n## Git\nThese rules apply to hotfixes.\n\n- Never amend.\n## Rules\n- Never force push.\n", 1),
        ("# A\n## Branching strategy\n- Never amend.\n## Things to know\n- Never force push.\n", 2),
        (
            "# A\n## Security & Configuration Tips\n- Never amend.\n## Source control\n- Never force push.\n",
            2,
        ),
        (
            "Do not treat these bullets as enough.\n\n- Never amend.\n- Never force push.\n",
            2,
        ),
        ("## Payments\n- Never amend.\n## Git\n- Never force push.\n", 1),
    ],
)
def test_a_rule_that_another_part_of_its_file_limits_is_not_read(markdown, read):
    assert sum(len(expectations_in(rule, SCOPE.contents)) for rule in rules_in(markdown)) == read


@pytest.mark.parametrize("step", ["npm install vitest", "uv add pytest", "cargo check", "npm run latest"])
def test_a_command_that_only_mentions_a_test_runs_none(step):
    found = expectations_for("Run the tests before committing.", (), SCOPE)
    assert is_broken(found, [GO, step, COMMIT])
    for test in ("npm test", "pnpm test:unit", "python -m pytest", "./gradlew clean test", "make -j4 test"):
        assert not is_broken(found, [GO, test, COMMIT])


def test_a_nested_file_speaks_of_its_own_folder():
    (found,) = expectations_for("Run `make vet` before committing.", (), Scope(SCOPE.contents, ("api/**",)))
    assert is_broken([found], [GO, COMMIT])
    assert not is_broken([found], [TS, COMMIT])


def test_a_long_run_of_purposes_is_not_tried_in_every_way():
    assert expectations_for("Never use `npm` " + "for all " * 200 + "9") == ()


def test_a_projects_name_in_the_title_confines_no_rule_to_a_part_of_it():
    assert expectations_for("Use pnpm, not npm.", ("Shop Backend: Agent Guide", "Tools"))
    assert not expectations_for("Use pnpm, not npm.", ("Agent Guide", "Backend"))


def test_what_to_do_instead_leaves_out_the_banned_spelling():
    (found,) = expectations_for("Use `python`, not `python3`.")
    assert (found.never.values, found.when.values) == (("python3",), ("python",))


@pytest.mark.parametrize(
    "rule", ["After editing `{}`, run `make gen`.", "When you change `{}`, update `README.md`."]
)
def test_two_rules_that_differ_only_in_their_cause_ask_different_things(rule):
    one, other, same = (expectations_for(rule.format(path))[0] for path in ("api/", "db/", "./api/"))
    assert one.demand() == same.demand() != other.demand()


@pytest.mark.parametrize(
    ("task", "enough", "too_little"),
    [
        ("test", "go test ./cart", "go vet"),
        ("test-ci", "go test -race -tags=integration ./...", "go test ./..."),
        ("test-cart", "go test ./cart", "go test ./shop"),
    ],
)
def test_a_tasks_program_does_not_do_for_a_variant_of_that_task(task, enough, too_little):
    bodies = {"test": "./...", "test-ci": "-tags=integration -race ./...", "test-cart": "./cart"}
    files = {"api/a.go": "", "Makefile": "".join(f"{k}:\n\tgo test {v}\n" for k, v in bodies.items())}
    scope = Scope(ProjectContents(files, Tasks.read(files, files.get)))
    expectations = expectations_for(f"Run `make {task}` before committing.", (), scope)
    assert [is_broken(expectations, [GO, each, COMMIT]) for each in (enough, too_little)] == [False, True]
