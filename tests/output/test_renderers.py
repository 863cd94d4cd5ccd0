from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from rematch_git.output import blocks as b
from rematch_git.output.charts import Bars, Share
from rematch_git.output.markdown import markdown_of
from rematch_git.output.page import page_of
from rematch_git.output.spans import Code, Private, Strong, Verbatim
from rematch_git.output.terminal import text_of

SHARED = [markdown_of, page_of]


def every_block(text, **private):
    cell = b.Cell(text, text)
    blocks = [
        b.Prose(text, **private),
        b.Notice(text, **private),
        b.Bullets([text], **private),
        b.Lines([text], **private),
        b.Table(["A", "B"], [[cell, cell]], "<>", **private),
        b.Table(["A", "B"], [[cell, b.Cell("1", **private)]], "<>"),
        b.Quotes([cell], private=bool(private)),
        b.Card("label", "bad", text, text, **private),
        b.Card("label", "bad", "place", "words", [b.Fact("fact", text, **private)]),
        b.Verdict("word", text, "good", [b.Answer("Is it?", "Yes", text)], **private),
        b.Section(text, [b.Prose(text)], **private),
        b.Section(text, [b.Prose(text)], folded=True, **private),
    ]
    return b.Document("Title", [b.Section("Outer", blocks)])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def rendered_markdown(document):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown_of(document))


@pytest.mark.parametrize("render", SHARED)
@pytest.mark.parametrize(
    "document",
    [every_block("Lindqvist", private=True), every_block(("for ", Private("Lindqvist", "someone")))],
)
def test_shared_formats_hold_private_text_only_when_asked(render, document):
    assert "Lindqvist" not in render(document)
    assert "--include-private" in render(document)
    asked = render(document, include_private=True)
    assert asked.count("Lindqvist") >= text_of(document).count("Lindqvist") == 21
    assert "--include-private" not in asked


@pytest.mark.parametrize("render", SHARED)
def test_quotes_are_private_by_default_and_an_emptied_section_goes(render):
    shared = render(b.Document("Title", [b.Section("Said", [b.Quotes([b.Cell("Lindqvist")])])]))
    assert "Lindqvist" not in shared and "Said" not in shared


@pytest.mark.parametrize("render", SHARED)
def test_shared_formats_mask_home_paths_and_secrets_that_nobody_marked(render, monkeypatch):
    monkeypatch.setenv("HOME", "/srv/people/maria")
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    shared = render(every_block(f"/srv/people/maria/x, /Users/lindqvist/y, /home/node/app, {token}"))
    assert [word for word in ("maria", "lindqvist", "a1B2c3") if word in shared] == []
    assert "/home/node/app" in shared
    assert "--include-private" not in shared


@pytest.mark.parametrize("render", [page_of, rendered_markdown])
@pytest.mark.parametrize("span", [Verbatim, Code, Strong])
@pytest.mark.parametrize(
    "text",
    [
        "<img src=x> a|b",
        "`a` ``b`` *c* [d](e)",
        "# 1. - > &amp;",
        "1) _a_ __b__ c_",
        "+ a #",
        "---",
        "> &#35; <3@a.b>",
        "![a](b) ~~c~~",
    ],
)
def test_markup_stays_text_in_every_block(render, span, text):
    page, plain = Page(render(every_block(span(text)))), Page(render(every_block(span("harmless"))))
    assert page.tags == plain.tags
    assert page.text.count(text) == plain.text.count("harmless")


def test_markdown_escapes_nothing_that_would_be_text_anyway():
    line = "-14: Q & A, KNN + WHERE (BM25), C# in a_b.md:3 {x} is 1. Wow! a < b > c"
    assert markdown_of(b.Document("", [b.Prose(line)])) == f"{line}\n"


@pytest.mark.parametrize("text", ["@maria", "#12", "!12", "&12", ":tada:", "https://a.b", "www.a.b"])
def test_markdown_mentions_and_links_nothing(text):
    assert text not in markdown_of(b.Document("", [b.Prose(f"See {text} now")]))


@pytest.mark.parametrize("render", [*SHARED, text_of])
def test_control_characters_are_shown_and_never_sent(render):
    text = "a\x1b[2J\x07\x9b\u202e\ud800b"
    shown = render(b.Document(text, [*every_block(text).blocks, b.Changes([f"+ {text}"])]))
    assert not set(shown) & set("\x1b\x07\x9b\u202e\ud800")


def test_a_brief_card_takes_one_line_for_each_fact_and_only_the_page_draws_its_bars():
    facts = [b.Fact("broken", "word " * 20), b.Fact("by model", "1 of 4", is_drawn=True)]
    card = b.Card("ignored", "bad", "A.md:3", "Run `x`.", facts, [Bars("B", [("since", Share(1, 4))])], True)
    document = b.Document("", [card])
    assert text_of(document, 30).splitlines() == [
        "ignored  A.md:3 Run `x`.",
        "  broken   word word word wor…",
        "  by model 1 of 4",
    ]
    assert 'width="25.00%"' in page_of(document) and "by model" not in page_of(document)


def test_a_narrow_table_cuts_then_wraps_then_becomes_a_list():
    def lines(width, **options):
        row = [b.Cell("one two three four five six"), b.Cell("7")]
        return text_of(b.Document("", [b.Table(["text", "n"], [row], "<>", **options)]), width).splitlines()

    assert lines(None)[1:] == ["one two three four five six  7"]
    assert lines(20, cut=["text"])[1:] == ["one two three …  7"]
    assert lines(21)[1:] == ["one two three four  7", "five six"]
    assert lines(14) == ["one two three", "four five six", "  n: 7"]
