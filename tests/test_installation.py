"""rematch as users get it, outside the checkout. pip needs its index for the dependencies."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.real
TOP = Path(__file__).parents[1]
SKILL = TOP / "hooks/skill"
REAL_ENVIRONMENT = dict(os.environ)  # pip's settings and cache are in the real HOME


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_demo_init_the_skill_and_the_hook_work_from_a_fresh_install(source, plain_shop, tmp_path, home):
    wanted = f"git+{TOP.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", TOP, env=REAL_ENVIRONMENT)
        (wanted,) = tmp_path.glob("dist/*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", wanted, env=REAL_ENVIRONMENT)
    rematch = tmp_path / "venv/bin/rematch"

    assert "rematch: keep use-pnpm" in run(rematch, "demo", tmp_path / "demo", cwd=tmp_path)
    assert "<svg" in run(rematch, "report", "--html", "-", cwd=tmp_path / "demo")
    run(rematch, "init", "--host=omp", "--host=claude-code", "--ci=github", "--weekly", cwd=plain_shop.path)

    skill = (home / ".claude/skills/rematch/SKILL.md").read_text()
    assert skill.startswith((SKILL / "SKILL.md").read_text().replace("{command}", str(rematch)))
    assert run(rematch, "trim", "--guide", cwd=plain_shop.path) == (SKILL / "trimming.md").read_text()
    assert len(json.loads(run(rematch, "ls", "--json", cwd=plain_shop.path))) == 3
    assert json.loads(run(rematch, "doctor", "--json", cwd=plain_shop.path))["healthy"]

    (plain_shop.path / "AGENTS.md").write_text("- Never run `npm install`.\n")
    session = plain_shop.save(plain_shop.start(loaded=False).call("bash", command="npm install").reply())
    run(rematch, "import", "--history", session, cwd=plain_shop.path)
    [rule] = json.loads(run(rematch, "audit", "--json", cwd=plain_shop.path))["rules"]
    assert rule["before"]["broken"] + rule["since"]["broken"] == 1
