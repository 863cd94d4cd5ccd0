"""Real projects' published sessions, which lie beside the checkout and are never copied into it."""

import subprocess
import sys
from pathlib import Path

PROJECTS = Path(__file__).parents[3] / "shared/data/projects"


def unpacked(name, folder):
    """The project's repository, and the home folder that holds its transcripts."""
    if not PROJECTS.is_dir():
        print("Skipped: the real projects are not beside the checkout.")
        sys.exit()
    subprocess.run([sys.executable, PROJECTS / "unpack.py", PROJECTS / f"{name}.tar.xz", folder], check=True)
    return Path(folder, "repo"), Path(folder, "home")


def laid_out(clone, folder):
    """The same for a clone that publishes its transcripts, with all of its files and history."""
    subprocess.run([sys.executable, PROJECTS / "lay_out.py", clone, folder], check=True)
    return Path(folder, "repo"), Path(folder, "home")
