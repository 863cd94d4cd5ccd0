"""Derives a lesson's trigger and cues from the sessions in which the user complained."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from rematch_git.base.negation import FORBIDS, NOT
from rematch_git.base.private_text import private
from rematch_git.base.words import Vocabulary, stem
from rematch_git.learning.labels import class_name
from rematch_git.learning.motives import Motive
from rematch_git.rules.english.cues import CUES, cues_for_text, is_everyday
from rematch_git.rules.english.subjects import globs_in, subject_words, subjects
from rematch_git.sessions.predicate import INPUTS_READ, STEMS_NEEDED, Task, Trigger, match

STEMS = 6
MOST_STEMS = 12
_SESSIONS_TO_TELL, _OTHERS_TO_TELL = 3, 10
# Words of the task and of file names weigh most, since a later session has those but, ideally, no complaint.
_TASK_WEIGHT, _FILE_WEIGHT, _COMPLAINT_WEIGHT = 3.0, 2.0, 1.5
_PLAIN_NAME = re.compile(r"\w[\w.-]*|\.\w[\w.-]*")
_FULL_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-zà-ÿ]+(?: [A-Z][a-zà-ÿ]+)+\b")
_UNSPACED_CLAUSE = re.compile(r"[\u3400-\u9fff]{5,}")


def derive_trigger(motives: Sequence[Motive], history: Sequence[Task] = (), lesson: str = "") -> Trigger:
    """Derive the trigger for a lesson without an expectation. `history` holds the tasks of other sessions."""
    globs = globs_in(lesson)[:STEMS]
    files = Trigger(paths=globs or _files_complained_of(motives))
    options = (files, Trigger(_separating_stems(motives, history)))
    return next(
        (option for option in options if option != Trigger() and hits_all(option, motives)), Trigger()
    )


def hits_all(trigger: Trigger, motives: Sequence[Motive]) -> bool:
    return all(match(trigger, motive.digest.task).hit for motive in motives)


def _separating_stems(motives: Sequence[Motive], history: Sequence[Task]) -> tuple[str, ...]:
    """Return the complaint's words that occur in all of its sessions' tasks, and in few other tasks."""
    if (
        len({motive.digest.session for motive in motives}) < _SESSIONS_TO_TELL
        or len(history) < _OTHERS_TO_TELL
    ):
        return ()
    shared = (word for word in _stem_words(motives[0].text).values() if hits_all(Trigger((word,)), motives))
    rare = (word for word in shared if sum(word in task.vocabulary for task in history) <= len(history) / 10)
    return tuple(rare)[:STEMS]


def trigger_options(motives: Sequence[Motive], history: Sequence[Task] = ()) -> Iterator[Trigger]:
    """Yield triggers for `tune` to test on past sessions, the most specific first.

    The last matches everything.
    """
    tasks = [motive.digest.task for motive in motives]
    ranked = _ranked_words(motives, history)
    sessions = len({motive.digest.session for motive in motives})
    if named := _files_complained_of(motives):
        yield Trigger(paths=named)
    shared = [word for word in ranked if sum(word in task.vocabulary for task in tasks) >= min(2, sessions)]
    if len(shared) >= STEMS_NEEDED:
        yield Trigger(tuple(shared[:STEMS]))
    if globs := _kinds_of_file(motives):
        yield Trigger(paths=globs)
    # If the tasks share no word, the mistake does not depend on the task, and their words would match no
    # other.
    if shared:
        yield Trigger((shared[0],))
        if covering := widened((), ranked, tasks):
            yield Trigger(covering)
    yield Trigger()


def widened(stems: Sequence[str], words: Sequence[str], tasks: Sequence[Task]) -> tuple[str, ...]:
    """Add as few of the words to the stems as make every task match.

    Returns nothing if that takes too many.
    """
    chosen = list(stems)
    for task in tasks:
        lacking = STEMS_NEEDED - len(match(Trigger(tuple(chosen)), task).stems_found)
        spare = [word for word in words if word in task.vocabulary and word not in chosen]
        if len(spare) < lacking:
            return ()
        chosen += spare[: max(lacking, 0)]
    return tuple(chosen) if len(chosen) <= MOST_STEMS else ()


def widened_trigger(trigger: Trigger, motives: Sequence[Motive], history: Sequence[Task]) -> Trigger:
    """Return the trigger with more stems, so that it matches these sessions too."""
    tasks = [motive.digest.task for motive in motives]
    stems = widened(trigger.stems, _ranked_words(motives, history), tasks) if trigger.stems else ()
    return Trigger(stems or trigger.stems, trigger.paths)


def cues_for(motives: Sequence[Motive]) -> tuple[str, ...]:
    """Choose cues from the words that the complaints share.

    One cue is enough for a recurrence, so rare words are best.
    """
    tasks = [motive.digest.task for motive in motives]
    spelling: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for motive in motives:
        found = subjects(private(motive.text))
        seen.update(found.keys())
        spelling = found | spelling
    most = max(seen.values(), default=0)
    shared = [spelling[root] for root, times in seen.most_common() if times * 2 > most]
    rare = [word for word in shared if not is_everyday(stem(word))]
    own = [word for word in rare if not any(word in task.vocabulary for task in tasks)]
    said = [Vocabulary([motive.text]) for motive in motives]
    phrases = [cue for cue in cues_for_text(private(motives[0].text)) if all(cue in one for one in said)]
    phrases = [phrase for phrase in phrases if not is_everyday(stem(phrase))]
    return tuple(own or rare or phrases or _in_context(shared, motives) or shared)[:CUES]


def _in_context(everyday: Sequence[str], motives: Sequence[Motive]) -> list[str]:
    """Extend everyday words with their negation: "don't commit" is a useful cue, but "commit" is not."""
    found = (
        re.search(rf"\b(?:{FORBIDS}|{NOT}|no|without)(?: [a-z]+){{0,2}} {re.escape(word)}", text)
        for text in (private(motive.text).lower() for motive in motives)
        for word in everyday
    )
    return list(dict.fromkeys(said[0] for said in found if said))


def class_for(cues: Sequence[str]) -> str | None:
    """A name for the redirects that these cues recognise."""
    text = " ".join(cues)
    return class_name(" ".join(subject_words(text)[:3]) or text)


def _stem_words(text: str) -> dict[str, str]:
    """Return the words that may become stems.

    Stems may be committed unread, so people's names and clauses are left out.
    """
    found = subjects(_FULL_NAME.sub(" ", private(text)))
    return {root: word for root, word in found.items() if not _UNSPACED_CLAUSE.fullmatch(word)}


def _ranked_words(motives: Sequence[Motive], history: Sequence[Task]) -> list[str]:
    scores: dict[str, float] = {}
    spelling: dict[str, str] = {}
    for motive in motives:
        changed = [path for call in motive.calls for path in call.edited] or motive.digest.paths[:20]
        names = " ".join(posixpath.splitext(posixpath.basename(path))[0] for path in changed)
        asked = motive.asked[:INPUTS_READ]
        sources = ((asked, _TASK_WEIGHT), ([names], _FILE_WEIGHT), ([motive.text], _COMPLAINT_WEIGHT))
        for texts, weight in sources:
            found = {root: word for text in texts for root, word in _stem_words(text).items()}
            spelling = found | spelling
            for root in found:
                scores[root] = scores.get(root, 0) + weight
    best = sorted(scores, key=lambda root: -scores[root])[:60]
    best.sort(key=lambda root: -scores[root] * _promise(spelling[root], history))
    return [spelling[root] for root in best]


def _promise(word: str, history: Sequence[Task]) -> float:
    """Weigh a word for a trigger. It is good if other tasks use it, but useless if nearly all of them do."""
    used = sum(word in task.vocabulary for task in history)
    if len(history) >= 10 and used > 0.6 * len(history):
        return 0.4
    return 1.25 if used else 1.0


def _files_complained_of(motives: Sequence[Motive]) -> tuple[str, ...]:
    """Return globs for the touched files that a complaint names, since the lesson is about those files."""
    names = (
        name
        for motive in motives
        for name in map(posixpath.basename, motive.digest.paths)
        if "." in name
        and _PLAIN_NAME.fullmatch(name)
        and re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", motive.text)
    )
    return tuple(f"**/{name}" for name in dict.fromkeys(names))[:STEMS]


def _kinds_of_file(motives: Sequence[Motive]) -> tuple[str, ...]:
    """The commonest kind of file that all the sessions touched, under their common folder."""
    by_session = [
        [path for call in motive.calls for path in call.edited] or motive.digest.paths for motive in motives
    ]
    endings = [Counter(posixpath.splitext(path)[1] for path in paths) for paths in by_session]
    for ending, _ in sum(endings, Counter[str]()).most_common():
        if _PLAIN_NAME.fullmatch(ending) and all(ending in found for found in endings):
            tops = {path.split("/")[0] for paths in by_session for path in paths if path.endswith(ending)}
            top = tops.pop()
            inside = not tops and _PLAIN_NAME.fullmatch(top) and not top.endswith(ending)
            return (f"{top}/**/*{ending}" if inside else f"**/*{ending}",)
    return ()
