"""Labelling a counted session with the model. Labels are stored, so each input is asked about once."""

from rematch_git.base.hashes import short_hash
from rematch_git.entries.entry import one_line
from rematch_git.entries.signals import cues_by_class
from rematch_git.learning import label_request
from rematch_git.learning.labels import Label, relabelled
from rematch_git.learning.reflection_progress import note_progress, progress_of
from rematch_git.models.model import Model
from rematch_git.sessions.digest import Digest
from rematch_git.store.repository import Repository
from rematch_git.workflows.count import record
from rematch_git.workflows.decide import decide

_CLASSES_OFFERED = 40


def label_session(repo: Repository, model: Model, digest: Digest) -> list[Label]:
    """Label the session's new inputs in at most one model call, and count the session again with those
    labels.
    """
    view, known = repo.view(), progress_of(repo, digest.session)
    hashes = tuple(short_hash(said.text, 8) for said in digest.inputs)
    unchanged = {at for at, (old, new) in enumerate(zip(known.inputs, hashes, strict=False)) if old == new}
    labels, offered = [label for label in known.labels if label.input in unchanged], known.classes_offered
    wanted = [at for at, said in enumerate(digest.inputs) if at not in unchanged and (at or said.kind)]
    if wanted:
        live = [trial.entry for trial in view.library if not trial.status.archived][:_CLASSES_OFFERED]
        classes = {entry.redirect_class: one_line(entry.text) for entry in live if entry.redirect_class}
        # A class counts as offered only if the model saw it for every input. Other classes are recognised by
        # their cues.
        offered = tuple(name for name in classes if not labels or name in offered)
        labels += label_request.label(model, digest, wanted, classes)
        note_progress(repo, digest.session, inputs=hashes, labels=tuple(labels), classes_offered=offered)
    if labels and digest.labels != "model" and _can_recount(repo, digest):
        cues = cues_by_class(view.library.entries)
        record(repo, [relabelled(digest, labels, {name: cues.get(name, ()) for name in offered})])
        decide(repo)
    return labels


def _can_recount(repo: Repository, digest: Digest) -> bool:
    """Whether this branch has every entry that the session had.

    If not, a new row would lose their results.
    """
    view = repo.view()
    counted = view.ledger.observation(digest.session)
    return all(map(view.library.admission_of, counted.flags if counted else ()))
