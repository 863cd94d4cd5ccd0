"""Prepares the two arms of a replay: runs with the lesson, and runs without it.

All else is the same in both.
"""

import os
from collections.abc import Collection
from functools import cache

from rematch_git.entries.replay_results.runs import Arm
from rematch_git.hosts.exports import NAME_PREFIX
from rematch_git.hosts.host import Host
from rematch_git.replaying.treatment import Treatment
from rematch_git.rules.files.finding import usual_rule_files
from rematch_git.rules.files.rulebook import RuleFiles
from rematch_git.rules.files.source import MARKDOWN_SUFFIXES
from rematch_git.sessions import delivery
from rematch_git.sessions.families import family_of
from rematch_git.store.repository import Repository
from rematch_git.workflows.briefing import cards_of


class ReplayArms:
    def __init__(self, repo: Repository, lesson: Treatment) -> None:
        self._repo, self._lesson = repo, lesson
        view = repo.view()
        self._own_folders = (".rematch/", f"{view.policy.entries_dir}/")
        self._others = [
            card
            for card in cards_of(view, repo.settings.muted)
            if not card["trial"].startswith(f"{lesson.id}@") and not lesson.is_in(card["text"])
        ]
        today = RuleFiles(repo)
        pulled_in = (file.source for file in today.book.files if file.source.endswith(MARKDOWN_SUFFIXES))
        self._rule_files = {
            name: (repo.top / name).read_bytes().decode(errors="surrogateescape")
            for name in {*_rule_files(today), *pulled_in}
            if (real := today.project.real(repo.top / name)) and today.project.relative(real)
        }
        self._rule_files_at = cache(lambda commit: _rule_files(RuleFiles(repo, commit)))

    def files(self, arm: Arm, commit: str, names: Collection[str]) -> dict[str, bytes | None]:
        """Return the files to change for this arm, in a commit whose files are `names`.

        None removes a file.
        """
        files: dict[str, bytes | None] = dict.fromkeys(self._rule_files_at(commit))
        files |= {name: os.fsencode(self._text(name, arm)) for name in self._rule_files}
        return files | dict.fromkeys(filter(self._gives_it_away, (*names, *files)))

    def is_set(self, name: str) -> bool:
        """Whether the arm decides this file's content, so that it must not be restored from the
        past session.
        """
        return name in self._rule_files or self._gives_it_away(name)

    def injection(self, arm: Arm, host: Host, model: str | None) -> str:
        """Return the text of the entries for this arm, as a session's start hook would give it."""
        lesson = self._lesson
        exported = delivery.trials_in("".join(self._rule_files.values()), "exported")
        cards = [card.copy() for card in self._others if card["trial"] not in exported]
        for card in cards:
            card["withhold"] = 0
        own: delivery.Card = {
            "trial": f"{lesson.id}@{lesson.version}",
            "text": f"{lesson.text}\n{lesson.procedure}".strip(),
            "branch": None,
            "families": [],
            "not_families": [],
            "withhold": 0,
        }
        branch, family = self._repo.branch(), family_of(model) if model else None
        if lesson.source:
            return delivery.render(cards, branch, family, None, host.cap)
        # The arm without the lesson does not use the freed room, so that both arms get the same other
        # entries.
        text = delivery.render([own, *cards], branch, family, None, host.cap)
        fitting = [card for card in cards if card["trial"] in delivery.trials_in(text)]
        return text if arm is Arm.WITH else delivery.render(fitting, branch, family, None, host.cap)

    def _text(self, name: str, arm: Arm) -> str:
        lesson, text = self._lesson, self._rule_files[name]
        if lesson.source and arm is Arm.WITH:
            return text
        if lesson.source and text == self._rule_files.get(lesson.source):  # or a link to it, or a copy
            lines = enumerate(text.split("\n"), 1)
            text = "\n".join(line for number, line in lines if number not in lesson.lines)
        return lesson.taken_from(text)

    def _gives_it_away(self, name: str) -> bool:
        """Whether the file could reveal the lesson: it is one of rematch's own, or an export of
        the lesson.
        """
        exported = f"{NAME_PREFIX}{self._lesson.id}"
        is_export = exported in name and any(part.partition(".")[0] == exported for part in name.split("/"))
        return is_export or name.startswith(self._own_folders)


def _rule_files(files: RuleFiles) -> list[str]:
    project = files.project
    names = (project.relative(source.path) for source in usual_rule_files(project))
    return list(filter(None, names))
