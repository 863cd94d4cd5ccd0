import pytest


def test_a_setting_is_changed_in_a_commit_and_comments_stay(shop):
    file = shop.path / ".rematch/policy.yaml"
    comments = [line for line in file.read_text().splitlines() if line.startswith("#")]

    shop.run("policy", "caps", "set", "kept_general", "7")
    shop.run("policy", "set", "rule", "Compare")

    policy = shop.repo.at("HEAD").policy
    assert (policy.caps.kept_general, policy.rule) == (7, "compare")
    assert shop.json("policy", "caps")["kept_general"] == 7
    assert "caps.kept_general: 7" in shop.run("policy").stdout
    assert comments
    assert set(comments) <= set(file.read_text().splitlines())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("caps set kept_genral 3", "kept_general"),
        ("caps set kept_general -1", "0"),
        ("caps set kept_general many", "number"),
        ("set commit sometimes", "ride"),
        ("set entries_dir ../outside", "entries_dir"),
        ("set entries_dir lessons", "git mv"),
    ],
)
def test_a_bad_setting_is_refused_and_changes_nothing(shop, arguments, cause):
    shop.add_lesson()

    assert cause in shop.run("policy", *arguments.split(), code=1).stderr
    assert shop.git("status", "--porcelain") == ""


def test_removing_a_domain_says_so(shop):
    shop.run("policy", "set", "domains.web", "web/**")

    assert "domains.web is not set." in shop.run("policy", "set", "domains.web", "").stdout
