"""A project whose rule file is worth trimming, and ways to edit it."""

from tests.plain_git import write

GATE = "Run `make lint` before you commit."
BAN = "Never run `git push --force`."
HOOKS = "Use function components, and keep their state in hooks."
MIGRATIONS = "Never edit `db/migrations/` by hand."
MOCKS = "Do not mock the database in tests."
MANAGED = "Use the tracker for every task."
CHECKLIST = "## Pre-commit checklist\n\n```sh\nmake test\n```\n"
WEB = f"## The frontend (`web/`)\n\n- {HOOKS}\n- Always give images an alt text.\n"
RULES = f"""# Shop

The shop sells hats.

## Work

- {GATE}
- {BAN}
- Use `pnpm`, not `npm`.
- Update the changelog before opening a pull request.
- Delete merged branches with `git branch -d`.
- Always round prices to cents, unless the currency is yen.
- Ask the owner about new dependencies. Always pin their versions exactly.

{CHECKLIST}
{WEB}
## Data

- {MIGRATIONS}
- {MOCKS}

## Never

- Store card numbers in the session.

<!-- BEGIN tracker -->
{MANAGED}
<!-- END tracker -->
"""
FILES = {
    "CLAUDE.md": RULES,
    ".gitignore": "private/\n",
    "web/page.tsx": "",
    "db/migrations/1.sql": "",
    "api/main.py": "",
}


def scoped(glob, text, field="paths"):
    return f'---\n{field}:\n  - "{glob}"\n---\n\n{text}\n'


def without(text, rules=RULES):
    assert text in rules
    return rules.replace(f"- {text}\n", "").replace(text, "")


class Project:
    def __init__(self, shop):
        self.shop, self.path = shop, shop.path

    def edit(self, files):
        for name, text in files.items():
            if text is None:
                (self.path / name).unlink()
            else:
                write(self.path, name, text)

    def commit(self, files):
        self.edit(files)
        self.shop.git("add", "--all")
        self.shop.git("commit", "--message", "Edit the rules")

    def check(self, files, *options, code=0):
        self.edit(files)
        return self.shop.json("trim", "--check", *options, code=code)
