"""A document as one web page that needs no network and no script. The layout is in templates/."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rematch_git.base.plain import plain_text
from rematch_git.output.blocks import Document, shown
from rematch_git.output.numbers import percent
from rematch_git.output.sharing import shareable
from rematch_git.output.spans import line_of, pieces


def page_of(document: Document, *, include_private: bool = False) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        pieces=pieces,
        line=line_of,
        percent=percent,
        kind=lambda block: type(block).__name__,
        shown=lambda blocks: shown(blocks, on_page=True),
    )
    template = environment.get_template("page.html")
    return template.render(document=document if include_private else shareable(document))


def _printable(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.2f}"
    # Control characters could reorder the text, or steer the terminal of someone who prints the file.
    return plain_text(value) if isinstance(value, str) and not isinstance(value, Markup) else value
