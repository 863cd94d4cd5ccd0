"""Masks secrets in the journal's records, such as proposals and notices, before they are stored."""

import msgspec


def masked_record(body: bytes) -> bytes:
    from rematch_git.base.masking import masked_values  # most commands write no record

    value = msgspec.json.decode(body)
    clean = masked_values(value)
    return body if clean == value else msgspec.json.encode(clean)
