import json
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from rematch_git.entries.entry import one_line
from rematch_git.output import charts, page
from rematch_git.output.markdown import markdown_of
from rematch_git.output.terminal import text_of
from rematch_git.reporting.charts import timelines
from rematch_git.reporting.json_fields import fields_of
from rematch_git.reporting.outline import document_of
from tests.reporting.story import CLEAN, MARKUP, Story, on, quarter, told_with


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


def in_terminal(report, width=80):
    return text_of(document_of(report), width)


def in_markdown(report):
    return markdown_of(document_of(report), include_private=True)


def page_of(report):
    return page.page_of(document_of(report), include_private=True)


def rendered_markdown(report):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(in_markdown(report))


@pytest.fixture(scope="module")
def full():
    return replace(quarter().report(82), warnings=("Harm is common here; see `rematch backtest`.",))


@pytest.mark.parametrize(
    ("extension", "render"),
    [
        (".txt", in_terminal),
        (".md", in_markdown),
        (".json", lambda report: json.dumps(fields_of(report), indent=1) + "\n"),
    ],
)
def test_a_full_report(full, extension, render, file_regression):
    file_regression.check(render(full), basename="quarter", extension=extension, encoding="utf-8")


@pytest.mark.parametrize("width", [40, 63, 64, 70])
def test_a_narrow_terminal_loses_nothing(full, width):
    text = in_terminal(full, width)
    assert max(map(len, text.splitlines())) <= width
    assert "…" not in text
    assert all(part in text for part in ("2 of 53", "-58 to -17", "too few sessions", "provisional"))


@pytest.mark.parametrize("render", [page_of, rendered_markdown])
@pytest.mark.parametrize("text", MARKUP)
def test_markup_in_users_text_stays_text(render, text):
    page, plain = Page(render(told_with(text))), Page(render(told_with("harmless")))
    assert page.tags == plain.tags
    assert one_line(page.text).count(one_line(text)) == plain.text.count("harmless") > 5


@pytest.mark.parametrize("text", MARKUP)
def test_a_terminal_shows_markup_as_typed(text):
    shown, plain = in_terminal(told_with(text), 400), in_terminal(told_with("harmless"), 400)
    assert shown.count(one_line(text)) == plain.count("harmless") > 5


@pytest.mark.parametrize("render", [in_terminal, in_markdown, page_of])
def test_control_characters_are_shown_and_never_sent(render):
    shown = render(told_with("a\x1b[2J\x07\x9b\u202e\ud800b"))
    assert not set(shown) & set("\x1b\x07\x9b\u202e\ud800")
    assert "x1b" in shown


def test_a_life_has_a_stage_for_each_status_and_ends_with_its_version():
    story = Story()
    story.admit("old")
    story.sessions("old", *[CLEAN] * 4)
    story.admit("new", day=7, replaces="old")
    story.admit("new", "Reworded.", day=14, replaces="old")
    story.sessions("new", *[CLEAN] * 4, day=18)
    axis = charts.Axis(on(0).date(), weeks=10)
    lives = timelines(story.report(35), axis)
    days = [[(s.name, round(s.width * 0.7)) for s in life.stages] for life in lives]
    assert days == [
        [("provisional", 3), ("kept", 18), ("dormant", 14)],
        [("provisional", 7)],
        [("provisional", 7), ("kept", 14)],
    ]


def test_sessions_with_a_wrong_clock_do_not_empty_the_chart():
    rates = {on(day).date(): charts.Share(1, 3) for day in (-7 * 2000, 0, 7, 7 * 2000)}
    chart = charts.weekly(charts.Legend("All", "Some"), rates, charts.Axis.over([*rates], on(9).date()))
    assert ([column.monday for column in chart.columns], chart.undrawn) == ([on(0).date(), on(7).date()], 2)
