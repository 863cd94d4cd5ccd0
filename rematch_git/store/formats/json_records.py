"""Reads and masks the records that the journal and the caches keep as JSON."""

from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def decode(body: bytes | msgspec.Raw, shape: type[T]) -> T:
    """Decode JSON as `shape`. msgspec cannot choose among subclasses, so such a class
    provides `from_record`.
    """
    return msgspec.json.decode(body, type=shape, dec_hook=_from_record)


def _from_record(shape: Any, record: Any) -> Any:
    return shape.from_record(record)


def masked_record(body: bytes) -> bytes:
    """Mask the secrets in a record, such as a proposal or a notice, before it is stored."""
    from rematch_git.base.masking import masked_values  # most commands write no record

    value = msgspec.json.decode(body)
    clean = masked_values(value)
    return body if clean == value else msgspec.json.encode(clean)
