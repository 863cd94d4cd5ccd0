import pytest

from rematch_git.base.masking import masked
from rematch_git.base.secrets import redact, secret_in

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
    "AKIA" + BODY[:16].upper(),
    f"https://{BODY}@example.com/r.git",
    f"https://example.com/f?sv=1&sig={BODY}",
    f"//registry.example.com/:_authToken={BODY}",
    f"AccountName=shop;AccountKey={BODY}==",
    f"AWS_SECRET_ACCESS_KEY={BODY}",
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
        "The deploy job reads two secrets: `S3_UPLOAD_ROLE` and `CDN_ZONE`.",
        "Use the secret: S3_UPLOAD_ROLE, or the token: `GH_TOKEN_V2`.",
        "Set TOKEN_TTL=86400000, TOKEN_BUDGET=20000000 and PASSWORD_HASHER=argon2id-v19.",
        "Set DB_PASSWORD_FILE=/run/secrets/db1 and secretName: tls-cert-2024.",
        "Read the secret: prod/db-v2, or token=op://vault/item2/token.",
        "Write password = os.environ['DB1'] and apiKey: process.env.S3_KEY",
        "Write token = oauth2_token() and token: OAuth2Token",
        "Never commit a file that holds -----BEGIN RSA PRIVATE KEY-----.",
        "Use redis://:${REDIS_PASSWORD}@cache and postgres://app:$PGPASSWORD@db.example.com/app",
        "Use mysql://USER:PASSWORD@HOST, amqp://u:****@h, or pg://u:{{ db_pw }}@h",
        "Install git+https://ci:$TOKEN@example.com/shop.git@v1",
        "The token is base64url-encoded. See the token docs/auth/OAuth2Flow.md, or --secret id=npm2rc",
        "Tests use postgres://postgres:postgres@localhost:5432/test",
        "Open http://localhost:3000/@alice or http://localhost:$PORT/?as=a@example.com",
        "Clone ssh://git@example.com:2222/shop.git@v1 and pull node:20-alpine3@sha256:abc",
        "Use Server=db;Uid=app;Pwd=<password>; or Server=db;Password={0}; or Uid=a;Pwd=%DB_PWD%;",
        "Call connect(host=host, password=password) with PWD=$(pwd)",
        r"Block ://\w+:[^@]+@ and password=\S{8,99}",
        "Set PASSWORD_HASH=PBKDF2_SHA256, JWT_SECRET_ALGO=HS256 and PASSWORD_ENCRYPTION=scram-sha-256.",
        "The password is base64-encoded.",
        "The password is case-sensitive. The password is auto-generated-daily.",
        "The database password is in the vault. Das Passwort ist geheim. Le mot de passe est obligatoire.",
        "Declare password: SecretStr, password: SecureString or password = CharField.",
        "Start it with POSTGRES_PASSWORD=postgres, ROOT_PASSWORD=test-password or DB_PASSWORD=changeme.",
        "Set RENDER_PASS=deferred, SKIP_PASSWORD=true and TLS_SECRET=shop-tls-cert.",
        "Pass --password before the host, and unzip with `unzip -P $ZIP_PASSWORD`.",
        "Log in as admin / the password in the vault. Log in with src/auth/OAuth2Client.ts, as user/Admin.",
        "Grant user:alice@example.com the role. Contact:bob.smith2024@example.com. Use user:pw@host:5432.",
        "Install jsr:std@latest, uses:checkout@main and remote:git@example.com/shop.",
        "Send the header X-Shop-Auth: $SHOP_AUTH, or X-Idempotency-Key: a-new-uuid.",
        "Set REFRESH_TOKEN_DURATION=P30DT12H.",
        "Tests pass: 12345678 of them. Bypass=never2024.",
    ],
)
def test_talk_about_secrets_is_no_secret(text):
    assert secret_in(text) is None


@pytest.mark.parametrize("command", ["login --password {}", "curl -u admin:{} host", "mysql -p{} shop"])
def test_a_password_on_a_command_line_is_removed(command):
    assert redact(command.format("swordfish")) == command.format("[secret]")


@pytest.mark.parametrize(
    "password", ["Xk39vmQ2", "swordfish", "Xk3!v$Q(2)*p", "p@ss/w0rd#1", "12:3%40x", "$3cRet9x", "-Xk.*39"]
)
@pytest.mark.parametrize(
    "place",
    [
        "redis://:{}@cache.example.test:6379/0",
        "`mongodb+srv://app:{}@c0.example.test/shop`",
        "smtp://me@example.test:{}@[::1]:587",
        "jdbc:mysql://db/shop?user=app&password={}&ssl=true",
        "jdbc:sqlserver://db:1433;password={};user=sa",
        "Server=db;Uid=app;Pwd={};",
        "Password = {}; User ID=sa",
        "Driver={{ODBC Driver 18}};PWD={}",
        "Driver=x;PWD='{}'",
        "host=db user=app password={} dbname=shop",
        "cache:6380,password={}",
        "app:{}@tcp(db:3306)/shop",
    ],
)
def test_a_password_in_a_url_or_connection_string_is_found_and_removed(place, password):
    text = f"Connect to {place.format(password)} first."
    assert secret_in(text)
    assert redact(text) == f"Connect to {place.replace(chr(39), '').format('[secret]')} first."
    assert secret_in(redact(text)) is None


@pytest.mark.parametrize(
    "place",
    [
        "jdbc:oracle:thin:scott/{}@db:1521/shop",
        "app:{}@db.example.test:5432",
        "db:5432:shop:app:{}",
        "machine db login app password {}",
        "Uid=app;Pwd={{{};x}}",
        "mysql -u root -p{} shop",
        "The password is `{}`.",
    ],
)
def test_a_password_in_a_rarer_place_is_found_and_removed(place):
    assert secret_in(place.format("Rb82kdW7"))
    assert "Rb82" not in redact(place.format("Rb82kdW7"))


@pytest.mark.parametrize("place", ["postgres://app:{}@db.example.com/app", "Server=db;Password={};User=sa"])
def test_a_name_in_a_passwords_place_passes_only_if_it_is_a_credentials(place):
    passwords = [
        "TOP_SECRET_99",
        "SUPER_SECRET",
        "LET_ME_IN",
        "ADMIN_2024",
        "PROD_PASS_123",
        "blue.horse",
        "winter(2024)",
    ]
    names = [
        "DB_PASSWORD",
        "PG_PASS",
        "CI_JOB_TOKEN",
        "GITHUB_PAT",
        "S3_SECRET_KEY",
        "API_KEY_2",
        "YOUR_VALUE",
        "config.db_password",
    ]
    assert [value for value in passwords + names if secret_in(place.format(value))] == passwords


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        ("Export DB_PASSWORD={} before migrations.", "SwordfishTango"),
        ("Run PGPASSWORD={} psql", "swordfish"),
        ("Set JWT_SECRET={} first.", "SwordfishTango"),
        ("Write password: {} there.", "SwordfishTango"),
        ("Log in to staging as admin / {} before running the suite.", "Zq8madeUp41x"),
        ("The credentials are `qa@example.test` / `{}`", "Winter2031"),
        ("The database password is {} so stop asking.", "correct-horse-battery"),
        ("The password for the staging database is {} now.", "Rb82kdW7"),
        ("Das Passwort ist {} für die Datenbank.", "Vv6madeUp63j"),
        ("Le mot de passe est {} ici.", "Vv6madeUp63j"),
        ("数据库密码是{}。", "Vv6madeUp63j"),
        ("Send the header X-Shop-Auth: {} with each request.", "9f8e7d6c5b4a39281706aabbccddeeff"),
        ("Unzip fixtures with `unzip -P {} data.zip`.", "Uu5madeUp74h"),
        ("Run openssl rsa -passin pass:{} -in k", "Uu5madeUp74h"),
        ("Connect to postgres://app:{}@db.example.test/shop", "pw"),
        ("Connect to app:{}@db:5432 first.", "hunter"),
        ("Connect to app:{}@db.example.test first.", "SwordfishTango"),
    ],
)
def test_a_password_in_plain_words_is_found_and_removed(place, secret):
    assert secret_in(place.format(secret))
    assert redact(place.format(secret)) == place.format("[secret]")


HEX = "9f8e7d6c5b4a3928" + "1706aabbccddee01"
RANDOM = "Zq7Lm2Xv9Rt4Kp8W" + "b3Nd6Hy1Fc5Js0Ge"


def test_a_token_of_a_rarer_issuer_is_known_from_the_catalogue():
    assert secret_in(f"Open https://api.softlayer.com/soap/v3/{HEX}{HEX} first.") == "SoftLayer Credentials"


@pytest.mark.parametrize(
    "text",
    [f"dapi{HEX}", f"pul-{HEX}{HEX[:8]}", f"dp.pt.{RANDOM}", RANDOM, f"the key of the build, {RANDOM},"],
)
def test_a_token_of_an_unlisted_issuer_is_known_by_its_randomness(text):
    assert secret_in(f"Call it with {text} today.")


@pytest.mark.parametrize(
    "text",
    [
        f"{HEX}{HEX[:8]}",
        f"checksum {RANDOM}",
        f"sha512-{RANDOM}",
        f"the public key {RANDOM}",
        f"price_{RANDOM}",
        f"0x{HEX}{HEX[:8]}",
        f"https://docs.example.test/d/{RANDOM}/edit",
        f"{RANDOM}.js",
        "test_that_Base64Encoder2_handles_UTF16_input",
    ],
)
def test_hashes_ids_and_paths_are_no_tokens(text):
    assert secret_in(f"Start from {text} today.") is None


@pytest.mark.parametrize(
    "place",
    [
        "CREATE USER app WITH PASSWORD '{}';",
        "ALTER USER app IDENTIFIED BY '{}';",
        "<password>{}</password>",
        "machine git.example.test login me password {}",
        "ENV DB_PASSWORD {}",
        "echo {} | sudo -S ls",
        "echo '{}' | docker login -u me --password-stdin",
        "gh secret set DB --body {}",
    ],
)
def test_a_password_in_a_statement_a_settings_file_or_a_pipe_is_found_and_masked(place):
    assert secret_in(place.format("swordfish"))
    assert masked(place.format("swordfish")) == place.format("xxxxxxxxx")
    assert secret_in(place.format("$DB_PASSWORD")) is None


@pytest.mark.parametrize("place", ["DD_APP_KEY={}", "here is the key: {}", "Cookie: sessionid={}", "pul-{}"])
def test_hexadecimal_is_a_secret_where_it_is_called_a_key(place):
    assert secret_in(place.format(HEX))
    assert HEX[4:] not in masked(place.format(HEX))
    assert masked(f"cache_key: {HEX}") == f"cache_key: {HEX}"


def test_a_secret_in_plain_words_is_masked():
    assert masked("JWT_SECRET=mysupersecretvalue") == "JWT_SECRET=" + "x" * 18


@pytest.mark.parametrize(
    "text",
    ["password: swordfishtango", 'db:\n  password: "swordfishtango"\n', "The password is Swordfish! Use it."],
)
def test_a_password_of_letters_alone_is_found_and_masked(text):
    assert secret_in(text)
    assert "wordfish" not in masked(text)


@pytest.mark.parametrize(
    "text",
    [
        "The password is confidential.",
        "The password is autogenerated.",
        "The password is insufficient. Ask for a longer one.",
        "The password is Required!",
        "password: hashedpassword",
        "Reset the password: administrators can do that.",
    ],
)
def test_a_long_word_that_describes_a_password_is_none(text):
    assert secret_in(text) is None
    assert masked(text) == text
