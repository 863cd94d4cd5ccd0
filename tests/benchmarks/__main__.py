"""Runs the named benchmarks, or all, each in a process of its own and with a throw-away HOME."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def main(names):
    files = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    known = [file.stem for file in files if '__name__ == "__main__"' in file.read_text()]
    if unknown := set(names) - set(known):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(known)}.")
    for name in names or known:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory() as home:
            command = [sys.executable, "-m", f"tests.benchmarks.{name}"]
            subprocess.run(command, env=os.environ | {"HOME": home}, check=True)


main(sys.argv[1:])
