from rematch_git.auditing import pages
from rematch_git.output.blocks import Card, Fact
from tests.auditing.test_in_place import write


def test_a_mild_finding_does_not_take_the_place_of_a_serious_one(shop, monkeypatch):
    write(shop, "- Never run `npm install`.\n")
    tall = [Card("ignored", "bad", f"tall-{at}", "", [Fact("seen", "often")] * 25) for at in range(3)]
    mild = Card("followed", "open", "mild", "")
    monkeypatch.setattr(pages, "cards_of", lambda _: [*tall, mild])
    text = shop.run("audit").stdout
    assert "tall-0" in text
    assert "Not shown: 2 ignored (tall-1, tall-2), 1 followed." in text
