import pytest

from rematch_git.core.secrets import redact, secret_in

# Put together here, so that no scanner takes this file for a leak.
BODY = "x7Qp" * 9
SECRETS = [
    "ghp_" + BODY,
    "github_pat_" + BODY,
    "glpat-" + BODY[:20],
    "sk-ant-api03-" + BODY,
    "sk_live_" + BODY,
    "hf_" + BODY,
    "npm_" + BODY,
    "AIza" + BODY[:35],
    "xoxb-1234-5678-" + BODY,
    "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + BODY,
    "Authorization: Bearer " + BODY,
    f"postgres://app:{BODY}@db.example.com/app",
    f"DB_PASSWORD={BODY}",
    f'"apiKey": "{BODY}"',
    f"password   =   '{BODY}'",
    f"-----BEGIN RSA PRIVATE {'KEY'}-----\n{BODY}\n{BODY}\n-----END RSA PRIVATE KEY-----",
]


@pytest.mark.parametrize("secret", SECRETS, ids=lambda secret: secret[:12])
def test_a_secret_is_found_and_removed_whole(secret):
    text = f"Log in with {secret} and retry."
    assert secret_in(text)
    cleaned = redact(text)
    assert "x7Qp" not in cleaned
    assert cleaned.startswith("Log in with")
    assert cleaned.endswith("and retry.")


def test_a_private_key_that_is_cut_off_is_removed_to_the_end():
    assert redact(f"see -----BEGIN PRIVATE {'KEY'}-----\n{BODY}") == "see [secret]"


@pytest.mark.parametrize(
    "text",
    [
        "Read the token from $GITHUB_TOKEN.",
        "Set API_KEY=$KEY_2024 and password: ${{ secrets.DB_1 }}",
        "Send Authorization: Bearer $TOKEN",
        "Connect to postgres://app:<password>@localhost/app",
        "Pass tokenizer=cl100k_base and max_tokens=10000000",
        "Follow the sk-learn-pipeline-conventions page",
        "Revert 3fa9c13fa9c13fa9c13fa9c13fa9c13fa9c13fa9 on 8.8.8.8",
    ],
)
def test_talk_about_secrets_is_no_secret(text):
    assert secret_in(text) is None


@pytest.mark.parametrize("command", ["login --password {}", "curl -u admin:{} host", "mysql -p{} shop"])
def test_a_password_on_a_command_line_is_removed(command):
    assert redact(command.format("swordfish")) == command.format("[secret]")
