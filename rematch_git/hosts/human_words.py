"""Telling a person's words from what programs around a host send in the user's role, unmarked.

Conductor puts its instructions before a prompt, whichever agent it drives. Plugins add reminders to one, or
send a whole message.
"""

import re

_TAG = r"(system[-_](?:instruction|reminder))"
_FIRST_BLOCK = re.compile(rf"\s*<{_TAG}>.*?</\1>", re.DOTALL)
_LAST_TAG = re.compile(rf"</{_TAG}>\Z")
_PLUGINS_OPENINGS = ("[SYSTEM DIRECTIVE: ", "[SYSTEM REMINDER - ")
_PLUGINS_ENDING = "_INTERNAL_INITIATOR -->"
_ATTACHMENT = "The user has attached these files."


def human_words(text: str) -> str | None:
    """Return the person's own words, or None if there are none.

    Only blocks at the start or end are removed.
    """
    if text.lstrip().startswith(_PLUGINS_OPENINGS) or text.rstrip().endswith(_PLUGINS_ENDING):
        return None
    start, end = 0, len(text.rstrip())
    while block := _FIRST_BLOCK.match(text, start):
        start = block.end()
    while tag := _LAST_TAG.search(text, max(start, end - 30), end):
        if (opening := text.rfind(f"<{tag[1]}>", start, end)) < 0:
            break
        end = opening
        while end > start and text[end - 1].isspace():
            end -= 1
    if (start, end) == (0, len(text.rstrip())):
        return text
    # Files without a word are an input too, as an image is.
    return text[start:end].strip() or ("" if _ATTACHMENT in text else None)
