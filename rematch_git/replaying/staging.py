"""Prepares the folders for a run: its clone, the past conversation, and empty folders for the host."""

import os
import threading
from pathlib import Path

from rematch_git.entries.replay_results.runs import Arm
from rematch_git.hosts import cutting
from rematch_git.hosts.replaying import Stage
from rematch_git.replaying.arms import ReplayArms
from rematch_git.replaying.plan import Plan
from rematch_git.replaying.tasks import ReplayTask
from rematch_git.store.repository import Repository
from rematch_git.store.scratch_clone import ScratchClone, Snapshot, remove


class Stager:
    """Prepares runs. Each thread that calls `stage` has its own clone, which is reset for its next run."""

    def __init__(self, repo: Repository, plan: Plan, arms: ReplayArms, scratch: Path) -> None:
        self._repo, self._plan, self._arms, self._scratch = repo, plan, arms, scratch
        self._snapshots: dict[str, Snapshot] = {}
        self._lock = threading.Lock()

    def stage(self, task: ReplayTask, arm: Arm) -> Stage:
        top = self._scratch / str(threading.get_native_id())
        clone = ScratchClone(top / "work" / self._repo.top.name, top / "git")
        self._restore(clone, task, arm)
        history = cutting.reworded(task.history(), lambda text: self.moved(text, task, clone.top))
        cwd = clone.top / task.cwd if (clone.top / task.cwd).is_dir() else clone.top
        plan = self._plan
        stage = Stage(
            top,
            clone.top,
            cwd,
            plan.options.model,
            history,
            plan.lesson.taken_from,
            sandboxed=bool(plan.reach.box),
            objects=self._scratch / task.commit,
        )
        for folder in (stage.folder, stage.host_folder, stage.asks, stage.replies):
            remove(folder)
            folder.mkdir()
        return stage

    def moved(self, text: str, task: ReplayTask, clone: Path) -> str:
        """Return text from a past session with its paths pointing into the clone, and with the lesson
        removed.
        """
        return self._plan.lesson.taken_from(text).replace(task.top or str(self._repo.top), str(clone))

    def _restore(self, clone: ScratchClone, task: ReplayTask, arm: Arm) -> None:
        commit = task.commit
        with self._lock:
            if commit not in self._snapshots:
                self._snapshots[commit] = Snapshot(self._repo.git, commit, self._scratch / commit)
            files = self._arms.files(arm, commit, self._snapshots[commit].names)
        clone.reset(self._snapshots[commit], task.branch, files)
        edits = {path: text for path, text in task.files.items() if not self._arms.is_set(path)}
        clone.write({path: None if text is None else os.fsencode(text) for path, text in edits.items()})
