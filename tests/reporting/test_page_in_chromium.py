import shutil

import pytest

from rematch_git.output.page import page_of
from rematch_git.reporting.outline import document_of
from tests.reporting.story import MARKUP, Story, quarter, told_with

pytestmark = pytest.mark.real

# Each piece of visible text: its box, its colour, and the colour behind it.
TEXTS = """() => [...document.querySelectorAll('main *')]
  .filter(e => e.checkVisibility() && [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim()))
  .map(e => {
    let back = e;
    while (getComputedStyle(back).backgroundColor == 'rgba(0, 0, 0, 0)') back = back.parentElement;
    const flag = e.tagName == 'text' && e.parentElement.querySelector(':scope > circle');
    const style = getComputedStyle(e), box = e.getBoundingClientRect();
    return {text: e.textContent, left: box.left, right: box.right, top: box.top, bottom: box.bottom,
            drawn: e.tagName == 'text', ink: e.tagName == 'text' ? style.fill : style.color,
            paper: flag ? getComputedStyle(flag).fill : getComputedStyle(back).backgroundColor};
  })"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    def show(report, width=1100, **options):
        file = tmp_path / "report.html"
        file.write_text(page_of(document_of(report), include_private=True), encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options)
        page.requests_seen, page.complaints = [], []
        page.on("request", lambda request: page.requests_seen.append(request.url))
        page.on("console", lambda message: page.complaints.append(message.text))
        page.goto(file.as_uri())
        return page

    return show


def luminance(colour):
    channels = [int(part) / 255 for part in colour.removeprefix("rgb(").rstrip(")").split(",")]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(text):
    dark, light = sorted(luminance(text[part]) for part in ("ink", "paper"))
    return (light + 0.05) / (dark + 0.05)


def overlap(a, b):
    return (
        a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
    )


def test_the_page_needs_no_script_and_asks_for_nothing(show):
    page = show(quarter().report(82), java_script_enabled=False)
    assert page.inner_text(".verdict h2").split() == ["VERDICT", "continue"]
    assert (page.requests_seen, page.complaints) == ([page.url], [])
    numbers = page.locator("details table").first
    assert not numbers.is_visible()
    page.locator("summary").first.click()
    assert numbers.is_visible()


def test_columns_are_as_tall_as_their_counts(show):
    report = quarter().report(82)
    chart = show(report).locator(".weekly").first
    heights = {
        kind: [bar.bounding_box()["height"] for bar in chart.locator(f"rect.{kind}").all()]
        for kind in ("whole", "part")
    }
    rates = [week.with_entry for week in report.weeks]
    unit = heights["whole"][0] / rates[0].sessions
    assert unit > 5
    assert [round(height / unit) for height in heights["whole"]] == [rate.sessions for rate in rates]
    assert [round(height / unit) for height in heights["part"]] == [
        rate.count for rate in rates if rate.count
    ]
    assert chart.locator("g.flag line").count() == 5


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_the_contrast_that_wcag_asks_for(show, scheme):
    texts = show(quarter().report(82), color_scheme=scheme).evaluate(TEXTS)
    assert (luminance(texts[0]["paper"]) < 0.1) == (scheme == "dark")
    assert [text for text in texts if contrast(text) < 4.5] == []


@pytest.mark.parametrize("width", [320, 375, 680, 840, 1100])
def test_nothing_runs_off_the_page_and_no_labels_collide(show, width):
    for report in (quarter().report(82), quarter().report(900), told_with("w" * 300), Story().report(0)):
        page = show(report, width)
        texts = page.evaluate(TEXTS)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert [text for text in texts if text["left"] < 0 or text["right"] > width] == []
        labels = [text for text in texts if text["drawn"]]
        assert [(a, b) for at, a in enumerate(labels) for b in labels[:at] if overlap(a, b)] == []


def test_markup_in_an_entry_is_shown_as_typed(show):
    text = " ".join(" ".join(MARKUP).split())
    page = show(told_with(text))
    assert page.get_by_text(text, exact=True).first.is_visible()
    assert page.locator("script, img, a").count() == 0
    assert page.complaints == []
