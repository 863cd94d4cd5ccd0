"""A quick search for keywords, which lets the hook pass nearly every tool call without parsing it.

A call can match `{run: npm install|add}` only if its text has "npm", and "install" or "add". A call that has
the keywords may still not match, so it is then judged in full. The hook runs this for every call, so this
module imports nothing.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    # For each part of a call, lists of words. The part must hold a word of each list, as in
    # {"run": [[" npm "], [" install ", " add "]]}.
    Keywords = dict[str, list[list[str]]]

_SPACED = bytes(byte if bytes([byte]).isalnum() else 32 for byte in range(256))


def spaced(text: str) -> str:
    """Lower-cases the text and turns all but ASCII letters and digits into spaces, so word ends show."""
    return text.encode(errors="replace").lower().translate(_SPACED).decode()


def searchable_parts(
    tool: str, command: str, changed: "Iterable[str]", read: "Iterable[str]", written: str, folder: str = ""
) -> dict[str, str]:
    """The parts of a call in which keywords are looked for, by name. A part that it lacks is empty."""
    unquoted = (
        command.replace("\\\n", "").replace("\\", "").replace('"', "").replace("'", "").replace("`", "")
    )
    paths, read = "\n".join(changed), " ".join(read)
    run = command and spaced(f" {command} {unquoted} ")
    return {
        "run": run,
        # The path of a file that a command touches is made of the folder where it starts, and its words.
        "touch": run and f" {spaced(folder)}{run}",
        "edit": paths and spaced(f" {paths} "),
        "read": read and spaced(f" {read} "),
        "tool": spaced(f" {tool} {read} "),
        "command": command.casefold(),
        "path": paths.casefold(),
        "text": written.casefold(),
    }


def may_match(alternatives: "Iterable[Keywords]", parts: dict[str, str]) -> bool:
    """Whether the call has all the keywords of at least one alternative."""
    return any(
        all(
            parts[name] and all(any(word in parts[name] for word in words) for words in required)
            for name, required in keywords.items()
        )
        for keywords in alternatives
    )
