import pytest

from rematch_git.rules.rule import rule_id
from tests.auditing.test_in_place import session, write
from tests.expecting.test_expect import rules, save

TOOLS = ["ant", "bazel", "cmake", "dune", "earthly", "flit", "gradle"]
TEXTS = [f"Keep to the quiet way of {tool} wherever you can." for tool in TOOLS]


@pytest.fixture
def many(shop):
    write(shop, rules(*TEXTS))
    assert "`/rematch`" in shop.run("audit").stdout
    drafts = [
        {
            "rule": rule_id(text),
            "expect": {"never": {"run": f"{tool} loud"}, "when": {"run": f"{tool} quiet"}},
        }
        for tool, text in zip(TOOLS, TEXTS, strict=True)
    ]
    save(shop, drafts)
    return shop


def test_the_first_commit_is_reviewed_in_words(many):
    text = many.run("diff", "HEAD~1", "HEAD").stdout
    assert "7 newly tracked rules" in text
    assert " ".join(text.split()).count("never run `ant loud`") == 1
    assert "matched" not in text
    folded = many.git("ls-files", ":(attr:linguist-generated=true)entries").split()
    assert [path.count("/") for path in folded] == [2] * 7
    assert (many.git("status", "--porcelain"), many.json("check")) == ("", [])
    assert "`/rematch`" not in many.run("audit").stdout


def test_rows_and_listings_leave_out_the_quiet_rules(many):
    many.run("count", session(many, "ant loud"), session(many, "bazel quiet"))
    many.run("sync")
    rows = "".join(path.read_text() for path in many.path.glob(".rematch/counters/**/*.jsonl"))
    assert [tool for tool in TOOLS if f"no-{tool}-loud" in rows] == ["ant", "bazel"]
    assert "it applied in 0 of 2 sessions" in many.entry("no-cmake-loud")["advice"]["words"]
    text = many.run("ls").stdout
    assert [tool for tool in TOOLS if tool in text] == ["ant"]
    assert "6 tracked rules" in text
    assert all(tool in many.run("ls", "--all").stdout for tool in TOOLS)

    many.run("count", session(many, "; ".join(["ant loud", *(f"{tool} quiet" for tool in TOOLS[1:])])))
    text = many.run("diff", "HEAD", "--working").stdout
    assert [tool for tool in TOOLS if f"no-{tool}-loud" in text] == ["ant"]
    assert "6 tracked rules applied" in text


def test_ls_notices_each_change_to_a_rule_file(many):
    def state():
        return many.entry("no-ant-loud")["rule"]

    assert [state()["line"], state()["line"]] == [3, 3]
    write(many, rules(*reversed(TEXTS)), commit=False)
    assert state()["line"] == 9
    write(many, rules(*TEXTS[1:]), commit=False)
    assert state()["state"] != "held"
