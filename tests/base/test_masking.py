import random
import string

import pytest

from rematch_git.base.masking import masked, masked_arguments, masked_values
from rematch_git.expectations.patterns import Pattern
from rematch_git.sessions.clusters import Failure
from rematch_git.sessions.masked_digests import _masked_failure
from rematch_git.sessions.session import Call, Ending
from rematch_git.sessions.shell import commands_in
from rematch_git.sessions.steps import Action, Edit, Steps, ToolCall
from rematch_git.sessions.tool_calls import masked_call, masked_path
from tests.base.test_secrets import BODY, SECRETS


@pytest.mark.parametrize("secret", SECRETS, ids=lambda secret: secret[:12])
def test_a_mask_keeps_nothing_of_a_secret_but_its_length_and_start(secret):
    text = f"Log in with {secret} and retry."
    once = masked(text)
    assert "x7Qpx" not in once.replace("X7QP", "x7Qp")
    assert (len(once), once[:12], once[-11:]) == (len(text), text[:12], text[-11:])


def test_most_tokens_of_an_unknown_issuer_are_masked():
    chance = random.Random(1)
    tokens = [
        "acme_" + "".join(chance.choices(string.ascii_letters + string.digits, k=32)) for _ in range(500)
    ]
    assert sum(token[12:] in masked(f"use {token} now") for token in tokens) <= 15


@pytest.mark.parametrize(
    "text",
    [
        "func TestGetGitDirInPath_Worktree() { isGitHookInstalledInOAuth2Dir(parseUtf8Base64StringV2) }",
        "git revert 3fa9c13e5b7d20846fa9c13e5b7d20846fa9c13e # 019cb0f4-7a3e-7c21-9d55-0f3a8e6b1c77",
        "psql postgres://postgres:postgres@localhost/test --no-password shop",
        "curl -u admin:$ADMIN_PASSWORD example.test",
        "ls /var/folders/gz/h7sjhvz13cb0k2m4x9r5t1w80000gn/T",
    ],
)
def test_names_hashes_and_defaults_stay(text):
    assert masked(text) == text


def run(command):
    return ToolCall("bash", command=command, commands=commands_in(command))


def edit(added):
    return ToolCall("edit", edits=(Edit("a.py", added),))


@pytest.mark.parametrize(
    ("call", "pattern"),
    [
        (edit(f"GITHUB_TOKEN=ghp_{BODY}"), Pattern(Action.EDIT, ("*.py",), r"ghp_[A-Za-z0-9]{36}")),
        (edit(f"key = 'AKIA{BODY[:16].upper()}'"), Pattern(Action.EDIT, ("*.py",), r"AKIA[0-9A-Z]{16}")),
        (edit("password = 'Rb82kdW7'"), Pattern(Action.EDIT, ("*.py",), r"password = '\w{8,}'")),
        (edit(f"price = 'price_{BODY}'"), Pattern(Action.EDIT, ("*.py",), f"price_{BODY}")),
        (run("export DB_PASSWORD=Rb82kdW7&&make test"), Pattern(Action.RUN, ("make test",))),
        (run("PGPASSWORD='R;b8 2k$dW7' psql shop"), Pattern(Action.RUN, ("psql shop",))),
        (run("mysql -pRb82kdW7|tee log"), Pattern(Action.RUN, ("tee log",))),
        (run(f"deploy --project prj_{BODY}"), Pattern(Action.RUN, (f"deploy --project prj_{BODY}",))),
    ],
)
def test_a_pattern_matches_a_masked_call_as_it_did_the_real_one(call, pattern):
    stored = masked_call(call)
    assert "b8" not in repr(stored) and BODY[:12] not in repr(stored)
    assert stored != call
    assert len(pattern.among(Steps([stored]))) == len(pattern.among(Steps([call]))) == 1


def test_a_pattern_for_one_id_does_not_match_another():
    pattern = Pattern(Action.RUN, (f"deploy prj_{BODY}",))
    assert not pattern.among(Steps([masked_call(run(f"deploy prj_{BODY[::-1]}"))]))


def test_a_masked_error_keeps_its_signature():
    failure = Failure.of(Call(tool="bash", ending=Ending.ERROR, message="denied: DB_PASSWORD=SwordfishTango"))
    stored = _masked_failure(failure)
    assert (stored.signature, "Swordfish" in repr(stored)) == (failure.signature, False)


def test_a_url_that_was_read_as_a_path_loses_its_password():
    assert masked_path("https:/app:Rb82kdW7@example.test/a") == "https:/app:xxxxxxxx@example.test/a"


def test_a_password_in_a_list_of_words_is_masked():
    words = ["mysql", "--password", "Rb82kdW7"]
    assert masked_arguments({"command": words}) == {"command": [*words[:2], "xxxxxxxx"]}


def test_a_record_keeps_only_the_secret_that_its_user_allowed():
    text = "Use DB_PASSWORD=SwordfishTango"
    allowed = {"text": text, "allow": ["secret"]}
    assert masked_values([allowed, {"text": text}]) == [allowed, {"text": "Use DB_PASSWORD=" + "x" * 14}]
