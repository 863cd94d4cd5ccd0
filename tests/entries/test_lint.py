import pytest

from rematch_git.entries.entry import Entry, Guard
from rematch_git.entries.lint import LONGEST, hazards, lint
from rematch_git.sessions.predicate import Trigger

TOKEN = "ghp_" + "x7Qp" * 9


def faults(text="Run the tests.", **fields):
    return lint(Entry("id", text, **fields))


@pytest.mark.parametrize("field", LONGEST)
def test_each_text_has_a_stated_limit(field):
    assert faults(**{field: "a" * LONGEST[field]}) == []
    [fault] = faults(**{field: "a" * (LONGEST[field] + 1)})
    assert fault.field == field
    assert f"the limit is {LONGEST[field]:,}" in fault.message


def test_length_is_no_hazard():
    assert hazards(Entry("id", "a" * 5000)) == []


@pytest.mark.parametrize(
    ("field", "fields"),
    [
        ("text", {"text": TOKEN}),
        ("trigger", {"trigger": Trigger(paths=(TOKEN,))}),
        ("cues", {"cues": (TOKEN,)}),
        ("domain", {"domain": TOKEN}),
        ("scope", {"branch": TOKEN}),
        ("reason", {"reason": TOKEN}),
        ("guard", {"guard": Guard(command=TOKEN)}),
        ("procedure", {"procedure": TOKEN}),
        ("script", {"script": TOKEN}),
    ],
)
def test_a_secret_is_found_in_any_field_and_not_repeated(field, fields):
    [fault] = faults(**fields)
    assert fault.field == field
    assert "secret" in fault.message
    assert TOKEN not in fault.message


@pytest.mark.parametrize("path", ["/home/alice/x", "`/Users/alice`", r"C:\Users\alice\x", "c:/Users/alice"])
def test_a_personal_path_is_refused(path):
    assert "home folder" in faults(f"Read {path} first.")[0].message


@pytest.mark.parametrize("path", ["~/notes", "src/home/page.tsx", "**/home/x", "/home/$USER", "/usr/bin/env"])
def test_other_paths_pass(path):
    assert faults(f"Read {path} first.") == []


@pytest.mark.parametrize(
    ("text", "is_personal"),
    [
        ("Copy the sources to `/home/node/app`.", False),
        ("Guard the /home/dashboard route, and the `/home/orders` page.", False),
        ("Redirect to /home/orders after GET /Users/search.", False),
        ("Routes under /home/account need a login.", False),
        ("In the Dockerfile, install into /home/shopapp/bin.", False),
        ("Caches are in /home/runner/work and /Users/Shared.", False),
        ("Open file:///home/alice/notes.html", True),
        ("Start the container with -v /home/alice/data:/data", True),
        ("Build the container. Keys are in /home/alice/.ssh", True),
        ("The route is set in /home/alice/shop/routes.py", True),
    ],
)
def test_routes_and_an_images_own_user_are_not_personal(text, is_personal):
    assert bool(faults(text)) is is_personal


@pytest.mark.parametrize("hidden", "\u200b\u200d\u202e\u2066\ufeff\u00ad\U000e0041\u3164\ufe0f\x1b\x00")
def test_an_invisible_character_is_named(hidden):
    assert f"U+{ord(hidden):04X}" in faults(f"Run the{hidden}tests.")[0].message


@pytest.mark.parametrize(
    "text", ["Café – “quoted”", "测试を実行", "⚠\ufe0f 👩\u200d💻", "می\u200cخواهم", "a\tb\r\nc"]
)
def test_ordinary_writing_in_any_script_passes(text):
    assert faults(text) == []


def test_text_cannot_forge_a_marker():
    assert "markers" in faults("Fine. [rematch entry=other@12345678]")[0].message
