"""The work of the `/rematch` skill, done by the chosen model: it drafts, code tries, and it mends."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any

from rematch_git.base.errors import RematchError
from rematch_git.expecting.drafts import Draft, Expects, drafts_from
from rematch_git.expecting.project import Project
from rematch_git.expecting.saving import Saved, save_drafts
from rematch_git.expecting.todo import OpenRule, todo
from rematch_git.expecting.trying import try_drafts
from rematch_git.models.choice import Choice
from rematch_git.models.model import Model, excerpt
from rematch_git.models.model_settings import call_log
from rematch_git.rules.english.reader import MOST_PER_RULE
from rematch_git.rules.trial import trial_fault
from rematch_git.store import clock
from rematch_git.store.repository import Repository
from rematch_git.workflows.rule_expectations import keep_in_clone

RULES_PER_CALL = 25
CALLS_PER_RULE = 3  # one to draft, and two to mend

Progress = Callable[[int, int], None]


@dataclass(slots=True)
class _Answer:
    """The model's latest word on one rule."""

    expect: list[dict[str, Any]]
    skip: str
    trials: list[dict[str, object]] = field(default_factory=list)  # one for each draft, as the model sees it
    is_sound: bool = False  # no draft has a problem, and the model has seen all that there is to see of them

    def drafts(self, rule: str) -> list[Draft]:
        return drafts_from(
            [{"rule": rule, **({"expect": self.expect} if self.expect else {"skip": self.skip})}]
        )


class ModelLoop:
    """Asks about the open rules among `rule_ids`. Without `examples`, no text from a session is sent."""

    def __init__(self, repo: Repository, choice: Choice, rule_ids: Container[str], *, examples: bool) -> None:
        self._repo, self._examples = repo, examples
        self._model = Model(choice, call_log(repo), clock.now)
        self._project = Project(repo)
        self._following = {one.id: other for one, other in pairwise(self._project.files.book.rules)}
        work = todo(repo)
        self._facts = {"project": asdict(work.project)} | (
            {"history": asdict(work.history)} if examples else {}
        )
        self._answers: dict[str, _Answer] = {}
        self.rules = [rule for rule in work.rules if rule.id in rule_ids]

    def run(self, progress: Progress | None = None) -> str | None:
        """Returns why it stopped early, if it did. What was finished by then can still be saved."""
        for start in range(0, len(self.rules), RULES_PER_CALL):
            if progress:
                progress(start, len(self.rules))
            due = self.rules[start : start + RULES_PER_CALL]
            for _ in range(CALLS_PER_RULE):
                try:
                    due = self._ask(due) if due else []
                except RematchError as error:
                    return f"The model did not finish every rule: {error}."
        return None

    def save(self, *, commit: bool) -> Saved:
        """Track the rules whose drafts are sound, and record the skips. The other rules stay open."""
        drafts: list[Draft] = []
        for rule in self.rules:
            answer = self._answers.get(rule.id)
            # Fewer drafts than a reworded rule had would retire entries, which is not for a model to decide.
            if answer and answer.is_sound and not (rule.reworded and len(answer.expect) < len(rule.drafts)):
                drafts += answer.drafts(rule.id)
        # Drafts from different calls meet here for the first time.
        faulty = {each.rule for each in try_drafts(self._repo, drafts, self._project) if each.problems}
        return save_drafts(self._repo, [each for each in drafts if each.rule not in faulty], commit=commit)

    def keep_in_clone(self) -> None:
        """Keep every answer out of Git. The audit tests each again, and says why it drops one."""
        keep_in_clone(
            self._repo, {self._project.rule(rule): each.expect for rule, each in self._answers.items()}
        )

    def _ask(self, rules: Sequence[OpenRule]) -> list[OpenRule]:
        """Make one call, and try the drafts that are new. Returns the rules that need another call."""
        described = [{"rule": number, **self._described(rule)} for number, rule in enumerate(rules)]
        reply = self._model.ask("compile", {**self._facts, "rules": described})
        items = {item["rule"]: item for item in reply["rules"]}
        fresh = []
        for number, rule in enumerate(rules):
            earlier, answer = self._answers.get(rule.id), _answer_in(items.get(number, {}))
            if number not in items:
                self._answers.setdefault(rule.id, answer)
            elif earlier and earlier.expect == answer.expect:
                earlier.is_sound = not any("problems" in each for each in earlier.trials)
            else:
                self._answers[rule.id] = answer
                fresh.append(rule)
        self._try(fresh)
        return [rule for rule in fresh if not self._answers[rule.id].is_sound]

    def _try(self, rules: Sequence[OpenRule]) -> None:
        drafts = [draft for rule in rules for draft in self._answers[rule.id].drafts(rule.id)]
        for draft, tried in zip(drafts, try_drafts(self._repo, drafts, self._project), strict=True):
            answer = self._answers[draft.rule]
            seen: dict[str, object] = {"problems": tried.problems or tuple(self._faults(draft))}
            if self._examples:
                seen["warnings"] = tried.warnings
                seen["broken"], seen["kept"] = ([*map(asdict, each)] for each in (tried.broken, tried.kept))
            if answer.expect:
                answer.trials.append({name: value for name, value in seen.items() if value})
            answer.is_sound = not any(answer.trials)

    def _faults(self, draft: Draft) -> Iterator[str]:
        """Nobody watches this model work, so its drafts must pass stricter tests than an agent's."""
        project = self._project
        if isinstance(draft, Expects):
            rule = project.rule(draft.rule)
            if fault := trial_fault(rule, draft.expectation, project.files.contents, project.sessions):
                yield fault

    def _described(self, rule: OpenRule) -> dict[str, object]:
        described = {
            "file": rule.source,
            "headings": rule.headings,
            "text": excerpt(rule.text, 1_500),
            "only_for": rule.only_for,
            "earlier": rule.drafts,
        }
        after, own = self._following.get(rule.id), self._project.rule(rule.id)
        if after and (after.source, after.headings) == (own.source, own.headings):
            described["next_text"] = excerpt(after.own_words, 300)
        tried = self._answers.get(rule.id, _Answer([], ""))
        drafts = [{"expect": fields, **seen} for fields, seen in zip(tried.expect, tried.trials, strict=True)]
        return {name: value for name, value in {**described, "tried": drafts}.items() if value}


def _answer_in(item: dict[str, Any]) -> _Answer:
    # Small models fill in every key, and only the user decides on enforcement.
    given = item.get("expect", [])[:MOST_PER_RULE]
    expect = [{key: value for key, value in each.items() if value and key != "enforce"} for each in given]
    return _Answer(expect, item.get("skip") or "The model found nothing that tool calls show.")
