import random
import subprocess
import sys
import threading
from collections import Counter

import pytest

from rematch_git.base.times import day
from rematch_git.entries.decision import Status
from rematch_git.learning.reflection_queue import reflect
from rematch_git.workflows.count import count
from rematch_git.workflows.decide import decide
from tests.learning.endpoint import proposal
from tests.shop import CORRECTION, TASK


def invented(rng, words=1):
    return " ".join("".join(rng.choices("bdfgklmnprtvz", k=7)) for _ in range(words))


def always_proposing(rng):
    def draft(data):
        kept = [entry["id"] for entry in data.get("must_replace_one_of", [])]
        name = invented(rng)
        changes = {
            "id": name,
            "text": invented(rng, 8),
            "cues": [name],
            "replaces": (kept and rng.choice(kept)) or None,
        }
        return proposal(data, **changes)

    return draft


def test_parallel_workers_pass_no_limit_and_reflect_on_no_session_twice(shop, endpoint):
    rng = random.Random(1)
    endpoint.draft = always_proposing(rng)
    shop.run("policy", "caps", "set", "provisional_per_branch", "2")
    for _ in range(5):
        sample = shop.start().call("bash", command=(program := invented(rng)))
        shop.run("count", shop.save(sample.say(f"No, don't run {program}").reply()))
    command = [sys.executable, "-m", "rematch_git.hook.worker", shop.path, ""]
    assert [worker.wait() for worker in [subprocess.Popen(command) for _ in range(4)]] == [0] * 4
    assert Counter(endpoint.purposes) == {"label": 5, "draft": 2}
    assert len(shop.json("ls")) == 2


def test_the_clone_is_not_locked_during_a_call_and_the_gate_has_the_last_word(shop, endpoint):
    shop.run("policy", "caps", "set", "provisional_per_branch", "1")
    shop.work(TASK, CORRECTION)
    asked, answered = threading.Event(), threading.Event()
    endpoint.draft = lambda data: asked.set() or (answered.wait(60) and proposal(data))
    worker = subprocess.Popen([sys.executable, "-m", "rematch_git.hook.worker", shop.path, ""])
    assert asked.wait(60)
    with shop.repo.lock(timeout=0):
        pass
    shop.run("add", "tabs", "--text", "Indent with tabs.")
    answered.set()
    worker.wait()
    assert [row["id"] for row in shop.json("ls")] == ["tabs"]
    assert [p["id"] for p in shop.json("proposals")] == ["use-pnpm"]


@pytest.mark.long
def test_200_corrections_and_a_model_that_always_proposes_stay_inside_the_caps(shop, endpoint):
    rng = random.Random(2)
    endpoint.draft = always_proposing(rng)
    shop.run("model", "--daily-calls", "1000")
    tasks = [f"Tidy {invented(rng, 3)}" for _ in range(12)]
    repo = shop.repo
    caps = repo.view().policy.caps
    for _ in range(10):
        files = [shop.session(rng.choice(tasks), f"No, use {invented(rng, 2)}") for _ in range(20)]
        count(repo, list(map(str, files)))
        decide(repo)
        assert len(list(reflect(repo))) == 20
        statuses = Counter(trial.status for trial in repo.view().library)
        assert statuses[Status.PROVISIONAL] <= caps.provisional_per_branch
        assert statuses[Status.KEPT] <= caps.kept_per_domain
    library = repo.view().library
    assert max(Counter((day(t.admission.at), t.entry.trigger.key) for t in library).values()) == 1
    assert statuses[Status.KEPT] >= caps.kept_general
    assert any(trial.replaced_by for trial in library)
    assert endpoint.purposes.count("label") == 200
    assert endpoint.purposes.count("draft") == len(library.entries)
