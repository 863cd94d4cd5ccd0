from rematch_git.entries.entry import Entry
from rematch_git.workflows.proposals import inbox


def test_accept_takes_several_and_goes_on_past_a_refusal(shop):
    for name, text in (
        ("a", "Store times in UTC."),
        ("b", "Keep prices in cents."),
        ("c", "Name each test."),
    ):
        inbox.propose(shop.repo, Entry(name, text, pinned=name == "c"), "import")
    shop.run("accept", "a", "missing", code=1)
    shop.run("accept", "a", "b", "--as", "one", code=2)
    assert shop.json("ls") == []
    outcomes = [result["outcome"] for result in shop.json("accept", "a", "b", "c", code=1)]
    assert outcomes == ["admitted", "refused", "admitted"]
    assert [proposal["id"] for proposal in shop.json("proposals")] == ["b"]
