"""The edits that code is sure of. Each is kept only if `trim --check` would pass with it."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence

from rematch_git.base.errors import RematchError
from rematch_git.base.words import words
from rematch_git.rules.code_blocks import CODE_SPAN
from rematch_git.rules.files.layout import Layout
from rematch_git.store import working_tree
from rematch_git.store.repository import Repository
from rematch_git.trimming.comparing import Comparison, Fate
from rematch_git.trimming.line_edits import SureEdit, line_edits, raw_lines
from rematch_git.trimming.staying import managed_lines
from rematch_git.trimming.survey import SMALL, SectionUse, Survey, folder_glob
from rematch_git.trimming.topics import Names

_RELATIVE = re.compile(r"\]\((?!\w+:|/)|\]\[|^\s*\[[^\]]+\]:|(?<![^\s(*_])@[\w.~]", re.MULTILINE)
_BOM = "\ufeff"


def sure_edits(repo: Repository, layout: Layout, found: Survey) -> list[SureEdit]:
    kept: list[SureEdit] = []
    for edit in _candidates(layout, found):
        taken = {number for other in kept if other.source == edit.source for number in other.lines}
        if not taken.isdisjoint(edit.lines) or any(edit.created.keys() & other.created for other in kept):
            continue
        if not managed_lines(layout.document(edit.source).whole).isdisjoint(edit.lines):
            continue
        if any(repo.git.ignored([name]) or not _is_inside(repo, name) for name in edit.created):
            continue
        contents = edited_files(layout, [*kept, edit])
        # Teammates may use any host that the files are written for.
        after = Comparison(layout, Layout(layout.files, contents), contents, [*found.tokens])
        if not any(fate.fails or _misses_a_host(fate) for fate in after.fates):
            kept.append(edit)
    return sorted(kept, key=lambda edit: (edit.source, edit.line))


def edited_files(layout: Layout, edits: Sequence[SureEdit]) -> dict[str, bytes]:
    contents = {name: text for edit in edits for name, text in edit.created.items()}
    for source in dict.fromkeys(edit.source for edit in edits):
        changes = {n: text for edit in edits if edit.source == source for n, text in edit.lines.items()}
        lines = (changes.get(number, line) for number, line in enumerate(raw_lines(layout, source), 1))
        has_mark = layout.tree.content(source).startswith(_BOM.encode())
        contents[source] = (_BOM if has_mark else "") + "".join(lines)
    return {name: text.encode() for name, text in contents.items()}


def write(repo: Repository, layout: Layout, edits: Sequence[SureEdit]) -> None:
    """New files are written first, so that no text is ever in neither place."""
    contents = edited_files(layout, edits)
    for name in contents:
        if working_tree.is_uncommitted(repo.git, name):
            raise RematchError(f"{name} has uncommitted changes, so nothing was written; commit them first")
    for name, content in contents.items():
        (repo.top / name).parent.mkdir(parents=True, exist_ok=True)
        (repo.top / name).write_bytes(content)


def _misses_a_host(fate: Fate) -> bool:
    """Code leaves it to a person to put text where a host no longer loads it by itself."""
    is_moved = fate.is_elsewhere and fate.now[0].source != fate.rule.source
    return is_moved and not all(way.is_automatic for _, way in fate.ways)


def _is_inside(repo: Repository, name: str) -> bool:
    """Whether the path is free, and no link on the way to it leads elsewhere."""
    path = repo.top.resolve() / name
    return path.resolve() == path and not path.exists()


def _candidates(layout: Layout, found: Survey) -> Iterator[SureEdit]:
    project, names = layout.files.project, Names(layout.shared)
    own = [
        name
        for name in dict.fromkeys(section.source for section in found.sections)
        if name in layout.rule_files and name in layout.tree.names and _is_utf8(layout.tree.content(name))
        if project.real(project.top / name) == project.tops[0] / name
    ]
    for section in found.sections:
        if section.source in own:
            yield from _moved(section, layout, names)
    yield from line_edits(layout, own, dict(found.stale))


def _is_utf8(content: bytes) -> bool:
    return content.decode(errors="replace").encode() == content


def _moved(section: SectionUse, layout: Layout, names: Names) -> Iterator[SureEdit]:
    """A section goes to a path-scoped rule if its own heading says which folder it is about."""
    folders = tuple(folder_glob(path) for path in sorted(names.paths_in(section.heading)))
    lines = raw_lines(layout, section.source)
    text = "".join(lines[section.line - 1 : section.last_line])
    if not folders or folders != section.paths or section.stays or section.tokens < 2 * SMALL:
        return
    level, following = _level(text), _level("".join(lines[section.last_line :]))
    if level < 2 or following > level or _RELATIVE.search(CODE_SPAN.sub("", text)):
        return  # it is the title, its subsections would stay behind, or its links would break
    end = "\r\n" if "\r\n" in text else "\n"
    name = (
        f".claude/rules/{'-'.join(words(posixpath.basename(folders[0].removesuffix('/**')))) or 'folder'}.md"
    )
    front = ["---", "paths:", *(f"  - {json.dumps(each, ensure_ascii=False)}" for each in folders), "---", ""]
    pointer = f"Before you work in `{folders[0].removesuffix('**')}`, read `{name}`."
    numbers = range(section.line + 1, section.last_line + 1)
    changes = {
        **dict.fromkeys(numbers, ""),
        section.line + 1: f"{end}{pointer}{end}{end if following else ''}",
    }
    what = f'Move "{section.heading}" ({section.tokens:,} tokens) to `{name}`, and leave a pointer.'
    yield SureEdit(section.source, section.line, what, changes, {name: end.join([*front, text.rstrip(), ""])})


def _level(text: str) -> int:
    return len(text) - len(text.lstrip("#"))
