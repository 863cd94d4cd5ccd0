"""`Bun.hash`, which is wyhash with seed 0. omp names a project's memory after this hash of its path."""

_SECRET = (0xA0761D6478BD642F, 0xE7037ED1A0B428DB, 0x8EBC6AF09C88C6E3, 0x589965CC75374CC3)
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def bun_hash(text: str) -> str:
    """Hash the text, and write the result in base 36 as omp does."""
    value, digits = _wyhash(text.encode(errors="replace")), ""
    while value:
        value, digit = divmod(value, 36)
        digits = _DIGITS[digit] + digits
    return digits or "0"


def _wyhash(data: bytes) -> int:
    def word(at: int, size: int = 8) -> int:
        return int.from_bytes(data[at : at + size], "little")

    length, seed = len(data), _mix(_SECRET[0], _SECRET[1])
    if length > 16:
        at, lanes = 0, [seed] * 3
        while length - at > 48:
            for lane in range(3):
                lanes[lane] = _mix(word(at) ^ _SECRET[lane + 1], word(at + 8) ^ lanes[lane])
                at += 16
        seed = lanes[0] ^ lanes[1] ^ lanes[2]
        while length - at > 16:
            seed = _mix(word(at) ^ _SECRET[1], word(at + 8) ^ seed)
            at += 16
        a, b = word(length - 16), word(length - 8)
    elif length >= 4:
        step = length >> 3 << 2
        a, b = word(0, 4) << 32 | word(step, 4), word(length - 4, 4) << 32 | word(length - 4 - step, 4)
    else:
        a, b = (data[0] << 16 | data[length >> 1] << 8 | data[-1] if data else 0), 0
    high, low = divmod((a ^ _SECRET[1]) * (b ^ seed), 2**64)
    return _mix(low ^ _SECRET[0] ^ length, high ^ _SECRET[1])


def _mix(a: int, b: int) -> int:
    high, low = divmod(a * b, 2**64)
    return high ^ low
