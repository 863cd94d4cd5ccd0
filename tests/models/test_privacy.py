import pytest

from rematch_git.models.model import as_sent


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("psql --password swordfish -h db", "psql --password [secret] -h db"),
        ("deploy --api-key='sword fish'", "deploy --api-key=[secret]"),
        ("curl -s -u bob:swordfish localhost", "curl -s -u bob:[secret] localhost"),
        ("mysql -u root -pswordfish shop", "mysql -u root -p[secret] shop"),
        ("docker login -u bob -p swordfish", "docker login -u bob -p [secret]"),
        ("PGPASSWORD=swordfish psql", "PGPASSWORD=[secret] psql"),
        ("the password is hunter2 now", "the password is [secret] now"),
        ("Ask bob.miller@example.com.", "Ask [address]."),
    ],
)
def test_passwords_and_addresses_are_not_sent(text, sent):
    assert as_sent(text) == sent


@pytest.mark.parametrize(
    "text",
    [
        "mkdir -p build && git push -u origin main:main",
        "docker login --password-stdin",
        'deploy --token "$TOKEN"',
        "mysql -P3306 -p shop",
        "The password is stored in the vault.",
        "pnpm add lodash@4.17.21 react@latest",
        "git clone git@example.com:shop.git",
    ],
)
def test_what_only_looks_like_one_is_sent(text):
    assert as_sent(text) == text
