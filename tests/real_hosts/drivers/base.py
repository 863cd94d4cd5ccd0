"""What the drivers of all hosts share."""

import contextlib
import json
import queue
import subprocess
import tempfile
import threading
import time

from rematch_git.hosts.one_shot import kill_tree

# Seconds. Only a failing test waits this long.
PATIENCE = 120


def eventually(condition, explain=lambda: ""):
    """Wait until `condition()` is true, and return its value. For what a background process does."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited in vain. {explain()}"
        time.sleep(0.25)
    return value


def new_file_patch(path, line):
    return f"*** Begin Patch\n*** Add File: {path}\n+{line}\n*** End Patch"


class Host:
    """A real host, set up in a throw-away HOME to use the scripted model.

    Each driver also makes the model's steps in its host's own tools:

    - `shell(command)`, `read(path)` and `create(path, line)` return one step;
    - `delegate(task)` returns the steps that start a subagent and wait for it, and
      `report(text)` the step with which that subagent ends.
    """

    name: str
    program: str
    # For a second version of a host: the name that tests ask for, and what it puts on PATH from `.tools`.
    variant = None
    folders = ()
    # The model that sessions use. Its first word is the family.
    model: str
    # The arguments with which the program answers one prompt from standard input, and exits.
    print_mode = ("--print",)

    def __init__(self, server, home, environment):
        self.server = server
        self.home = home
        self.environment = environment
        self.configure()

    def configure(self):
        raise NotImplementedError

    def start(self, cwd, resume):
        raise NotImplementedError

    def trust_hooks(self):
        """Do what a user must do after `rematch init`. Only Codex needs anything."""

    def close(self):
        """Stop whatever the host left running in the background."""

    @contextlib.contextmanager
    def session(self, cwd, resume=None):
        """Start the program in `cwd`, and quit as a user would. `resume` takes an earlier Session."""
        session = self.start(cwd, resume)
        try:
            session.open()
            yield session
            session.quit()
        finally:
            session.program.kill()

    def converse(self, cwd, prompt, *steps):
        """A whole session of one turn. Returns that turn's requests."""
        with self.session(cwd) as session:
            return session.turn(prompt, *steps)

    def run_once(self, cwd, prompt, *flags):
        environment = {**self.environment, "PWD": str(cwd)}
        argv = [self.program, *self.print_mode, *flags]
        subprocess.run(argv, input=prompt.encode(), cwd=cwd, env=environment, timeout=PATIENCE, check=True)

    def write(self, path, content):
        """Write text, or anything else as JSON, to a path under HOME."""
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(content if isinstance(content, str) else json.dumps(content))


class Session:
    """One conversation. After a turn, `id` and `transcript` are the host's (OpenCode has no file)."""

    id = None
    transcript = None

    def __init__(self, host, argv, cwd, resume):
        self.host = host
        self.cwd = cwd
        self.resume = resume
        self.program = Program([host.program, *argv], cwd, host.environment)

    def turn(self, prompt, *steps):
        """Type a prompt, let the model take these steps, and return the requests that it received."""
        self.host.server.script(prompt, *steps)
        self.send(prompt)
        requests = self.host.server.requests_for(prompt)
        assert requests, f"The prompt never reached the model. {self.program.describe()}"
        return requests

    def interrupted_turn(self, prompt):
        """Type a prompt, and stop the agent in the command with which it answers."""
        started = self.host.home / "started"
        started.unlink(missing_ok=True)
        stopper = threading.Thread(target=lambda: eventually(started.exists) and self.interrupt())
        stopper.start()
        self.turn(prompt, self.host.shell(f"touch '{started}'; tail -f /dev/null"))
        stopper.join()

    def call_skill(self, name):
        """As the user does, by typing its name."""
        self.send(f"/{name}")

    def interrupt(self):
        """As the user's Escape key does. `send` is waiting in another thread."""
        raise NotImplementedError

    def open(self):
        """Get ready for the first prompt."""

    def send(self, prompt):
        raise NotImplementedError

    def compact(self):
        """Compact the conversation, as the user's /compact does."""
        raise NotImplementedError

    def quit(self):
        self.program.finish()


class Program:
    """A process that takes and prints JSON lines. `seen` holds what was read so far."""

    def __init__(self, argv, cwd, environment):
        self.seen = []
        self._stderr = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self._lines = queue.Queue()
        self.process = subprocess.Popen(
            argv,
            cwd=cwd,
            env={**environment, "PWD": str(cwd)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            encoding="utf-8",
        )
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def until(self, is_wanted):
        """The next message that passes the test. A line that is no JSON comes as `{"line": ...}`."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                line = self._lines.get(timeout=max(0, deadline - time.monotonic()))
            except queue.Empty:
                line = None
            assert line is not None, f"The host ended or fell silent. {self.describe()}"
            self.seen.append(json.loads(line) if line.startswith("{") else {"line": line})
            if is_wanted(self.seen[-1]):
                return self.seen[-1]

    def finish(self):
        self.process.stdin.close()
        assert self.process.wait(PATIENCE) == 0, self.describe()

    def kill(self):
        kill_tree(self.process)
        self.process.wait()

    def stderr(self):
        self._stderr.seek(0)
        return self._stderr.read()

    def describe(self):
        return f"stdout: {json.dumps(self.seen[-5:])[-2000:]}\nstderr: {self.stderr()[-2000:]}"

    def _read(self):
        with self.process.stdout as stdout:
            for line in stdout:
                self._lines.put(line)
        self._lines.put(None)
