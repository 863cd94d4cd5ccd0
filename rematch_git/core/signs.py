"""Signs by which the hook rules out nearly every call without a parser. It imports nothing.

A call that a pattern matches shows all of one of the pattern's signs. Other calls may show them too.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Sign = dict[str, list[list[str]]]  # for a subject, lists of words: it holds a word of each list

_SPACED = bytes(byte if bytes([byte]).isalnum() else 32 for byte in range(256))


def spaced(text: str) -> str:
    """In lower case, with a space for whatever is no ASCII letter or digit, so that word ends show."""
    return text.encode(errors="replace").lower().translate(_SPACED).decode()


def subjects_of(
    tool: str, command: str, changed: "Iterable[str]", read: "Iterable[str]", written: str
) -> dict[str, str]:
    """What signs are looked for in. A subject that the call lacks is empty."""
    unquoted = command.replace("\\\n", "").replace("\\", "").replace('"', "").replace("'", "")
    paths, read = "\n".join(changed), " ".join(read)
    spellings = {"run": command and f"{command} {unquoted}", "edit": paths, "read": read}
    return {
        **{name: text and spaced(f" {text} ") for name, text in spellings.items()},
        "tool": spaced(f" {tool} {read} "),
        "command": command.casefold(),
        "path": paths.casefold(),
        "text": written.casefold(),
    }


def shows(signs: "Iterable[Sign]", subjects: dict[str, str]) -> bool:
    return any(
        all(
            subjects[name] and all(any(word in subjects[name] for word in words) for words in required)
            for name, required in sign.items()
        )
        for sign in signs
    )
