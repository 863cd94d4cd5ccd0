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


def test_a_branch_from_before_the_set_up_gets_no_second_policy(shop):
    shop.git("switch", "--create", "old", "HEAD~1")

    assert "merge a branch" in shop.run("policy", "set", "rule", "compare", code=1).stderr
    assert not (shop.path / ".rematch").exists()


def test_a_policy_with_the_users_own_edits_is_left_to_them(shop):
    with (shop.path / ".rematch/policy.yaml").open("a") as file:
        file.write("# mine\n")

    assert "left to you" in shop.run("policy", "set", "rule", "compare").stdout
    assert shop.subjects()[0] == "rematch: set up"


def test_add_names_a_policy_that_it_cannot_read(shop):
    (shop.path / ".rematch/policy.yaml").write_text("format: 2\n")

    assert "policy.yaml:1" in shop.add_lesson().stderr
