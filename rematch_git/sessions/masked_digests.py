"""A digest as it may be stored, with its secrets masked."""

from dataclasses import replace

from rematch_git.base.masking import masked
from rematch_git.sessions.clusters import Failure
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.tool_calls import masked_call, masked_path


def masked_digest(digest: Digest) -> Digest:
    """Mask the secrets in a digest. Its labels and error signatures remain those of the unmasked session."""
    return replace(
        digest,
        inputs=tuple(
            replace(said, text=masked(said.text), previous=masked(said.previous)) for said in digest.inputs
        ),
        paths=tuple(map(masked_path, digest.paths)),
        clusters=tuple(tuple(map(_masked_failure, cluster)) for cluster in digest.clusters),
        calls=tuple(map(masked_call, digest.calls)),
    )


def _masked_failure(failure: Failure) -> Failure:
    message = masked(failure.message)
    if message == failure.message:
        return failure
    return replace(failure, message=message, unmasked_signature=failure.signature)
