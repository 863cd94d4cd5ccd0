import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.reference import PAGE, reference

TOP = Path(__file__).parents[2]
PAGES = [TOP / "README.md", *sorted(TOP.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (TOP / page).read_text(), re.DOTALL | re.MULTILINE)


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run `make docs`"


def test_the_readmes_commands_work(plain_shop, home):
    (home / ".claude").mkdir()
    (plain_shop.path / "CLAUDE.md").write_text("- Never force push.\n")
    plain_shop.git("add", "CLAUDE.md")
    plain_shop.git("commit", "--message=Add a rule")
    starting, making, *using = blocks("README.md", "sh")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    in_place_of_the_agent = "rematch audit --track\n"

    done = subprocess.run(
        ["sh", "-ec", starting + in_place_of_the_agent + "".join(using)],
        cwd=plain_shop.path,
        env=environment,
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert [subject.split()[1] for subject in plain_shop.subjects()[:3]] == ["admit", "track", "set"]
    # This test runs inside one of them, so they are left to .ci/run.
    for line in making.splitlines():
        assert line.partition("#")[0].strip() in (TOP / ".ci/run").read_text().splitlines()


def test_the_first_entry_and_the_python_example_work(shop, monkeypatch, capsys):
    (entry,), (program,) = blocks("docs/getting-started.md", "yaml"), blocks("docs/architecture.md", "python")
    shop.repo.write("entries/use-pnpm.yaml", entry.encode())
    shop.git("add", "entries")
    shop.git("commit", "--message=Add a lesson")
    monkeypatch.chdir(shop.path)

    exec(program, {})

    assert capsys.readouterr().out == "use-pnpm provisional 0\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []
