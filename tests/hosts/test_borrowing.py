"""What a replayed run gets of the user's host settings and logins, and what comes back."""

import base64
import json
import os
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest import mock

import pytest

from rematch_git.hosts import host_named
from rematch_git.hosts.replaying import Stage
from rematch_git.replaying.login_lending import Lender

SECRET = "OTHER-SECRET"


@pytest.fixture(autouse=True)
def bare_environment(home):
    with mock.patch.dict(
        os.environ, {"HOME": str(home), "GH_TOKEN": SECRET, "GROQ_API_KEY": SECRET}, clear=True
    ):
        yield


@pytest.fixture
def stage(tmp_path):
    return stage_in(tmp_path / "run")


def stage_in(top):
    return Stage(top, top, top, None, [], str, True, top)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def launched(name, stage):
    """The addresses of the run, and every byte that it gets."""
    host = host_named(name).replaying
    launch, access = host.launch(stage, host.login(None)), host.access(None)
    files = [file.read_text("latin-1") for file in stage.top.rglob("*") if file.is_file()]
    return list(map(str, access.addresses)), str([files, launch, dict(access.variables)])


def test_claude_code_gets_its_model_and_login_and_no_other_secret(home, stage):
    variables = {
        "DATABASE_URL": SECRET,
        "ANTHROPIC_ADMIN_KEY": SECRET,
        "ANTHROPIC_BASE_URL": "https://a.invalid",
    }
    permissions = {"allow": [f"Bash(psql {SECRET})"], "deny": ["Bash(rm:*)"]}
    write(home / ".claude/settings.json", {"model": "opus", "env": variables, "permissions": permissions})
    write(home / ".claude.json", {"mcpServers": {"db": SECRET}, "unknown": SECRET})
    write(home / ".claude/.credentials.json", {"claudeAiOauth": {"accessToken": "OWN"}, "mcpOAuth": SECRET})

    addresses, given = launched("claude-code", stage)

    assert addresses == ["a.invalid", "platform.claude.com"]
    assert SECRET not in given and all(part in given for part in ("OWN", "opus", "Bash(rm:*)"))


def test_codex_gets_its_provider_and_no_other_secret(home, stage):
    os.environ["OWN_KEY"] = "OWN-VALUE"
    write(
        home / ".codex/config.toml",
        f"""profile = "work"
        profiles.work.model_provider = "own"
        mcp_servers.db = {{command = "db", env = {{PASSWORD = "{SECRET}"}}}}
        shell_environment_policy.set.TOKEN = "{SECRET}"
        model_providers.other.experimental_bearer_token = "{SECRET}"
        model_providers.own = {{base_url = "http://a.invalid:81/v1", env_key = "OWN_KEY"}}""",
    )
    write(home / ".codex/auth.json", {"OPENAI_API_KEY": SECRET})
    rules = f'prefix_rule(pattern=["{SECRET}"], decision="allow")\n'
    rules += 'prefix_rule(pattern=["rm"], decision="forbidden")'
    write(home / ".codex/rules/default.rules", rules)

    addresses, given = launched("codex", stage)

    assert addresses == ["a.invalid:81"]
    assert SECRET not in given and "OWN-VALUE" in given and "forbidden" in given


def test_pi_gets_its_provider_and_no_other_secret(home, stage):
    os.environ["OWN_KEY"] = "OWN-VALUE"
    own, other = '{"baseUrl": "https://a.invalid", "apiKey": "$OWN_KEY",}', json.dumps({"apiKey": SECRET})
    write(home / ".pi/agent/models.json", f'{{"providers": {{"own": {own}, // mine\n"other": {other}}}}}')
    write(home / ".pi/agent/auth.json", {"openai": {"type": "api_key", "key": SECRET}})
    pi = host_named("pi").replaying
    assert "give --model PROVIDER/MODEL" in pi.access(None).obstacle
    write(home / ".pi/agent/settings.json", {"defaultProvider": "own", "shellCommandPrefix": SECRET})

    addresses, given = launched("pi", stage)

    assert addresses == ["a.invalid"] and SECRET not in given and "OWN-VALUE" in given
    assert list(map(str, pi.access("openai/gpt").addresses)) == ["api.openai.com"]


def sql(path, *statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(*statement).fetchall()


def test_omp_gets_one_login_and_hands_its_renewal_back(home, stage):
    write(
        home / ".omp/agent/config.yml",
        f"modelRoles: {{default: xai/grok}}\nhindsight: {{apiToken: {SECRET}}}",
    )
    write(home / ".omp/agent/.env", f"export XAI_API_KEY='OWN-VALUE'\nSTRIPE_KEY={SECRET}\n")
    own = home / ".omp/agent/agent.db"
    sql(
        own,
        "CREATE TABLE auth_credentials (id INTEGER PRIMARY KEY, provider, data, disabled_cause, updated_at)",
    )
    sql(own, "CREATE TABLE cache AS SELECT ?", [SECRET])
    for provider, token in (("xai", "OWN-LOGIN"), ("mcp_oauth:db", SECRET)):
        row = [provider, json.dumps({"refresh": token})]
        sql(own, "INSERT INTO auth_credentials (provider, data) VALUES (?, ?)", row)
    omp = host_named("omp").replaying

    addresses, given = launched("omp", stage)
    sql(stage.settings / "agent.db", "UPDATE auth_credentials SET data = ?", ['{"refresh": "new"}'])
    omp.keep_login(stage, omp.login(None))

    assert addresses == ["api.x.ai"]
    assert SECRET not in given and "OWN-VALUE" in given and "OWN-LOGIN" in given
    kept = [json.loads(data)["refresh"] for (data,) in sql(own, "SELECT data FROM auth_credentials")]
    assert kept == ["new", SECRET]


def tokens(host, refresh, expires):
    """A login in the host's own shape."""
    if host == "codex":
        claims = base64.urlsafe_b64encode(json.dumps({"exp": expires}).encode()).decode().rstrip("=")
        return {"tokens": {"access_token": f"a.{claims}.b", "refresh_token": refresh}}
    if host == "pi":
        return {"anthropic": {"type": "oauth", "refresh": refresh, "expires": expires * 1000}}
    return {"claudeAiOauth": {"refreshToken": refresh, "expiresAt": expires * 1000}}


@pytest.fixture(params=["pi", "codex", "claude-code"])
def host(request, home):
    write(home / ".pi/agent/settings.json", {"defaultProvider": "anthropic"})
    return request.param


@pytest.fixture
def own(host):
    name = ".credentials.json" if host == "claude-code" else "auth.json"
    return write(host_named(host).setup.settings_folder() / name, tokens(host, "FIRST", 1) | {"more": "m"})


def test_runs_at_once_never_share_a_refresh_token(host, own, tmp_path):
    replaying, later = host_named(host).replaying, int(time.time()) + 86_400
    lender, together = Lender(replaying, 600), threading.Barrier(3, timeout=30)
    own.chmod(0o600)

    def run(number):
        stage = stage_in(tmp_path / str(number))
        with lender.lent(stage) as login:
            replaying.launch(stage, login)
            given = (stage.settings / own.name).read_text()
            if "FIRST" in given:
                write(stage.settings / own.name, login | tokens(host, "SECOND", later))
            else:
                together.wait()  # once the login is fresh, the others go on side by side
        return given

    with ThreadPoolExecutor(4) as pool:
        given = "".join(pool.map(run, range(4)))

    assert (given.count("FIRST"), given.count("SECOND")) == (1, 0)
    assert json.loads(own.read_text()) == tokens(host, "SECOND", later) | {"more": "m"}
    assert own.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("change", ["lost", "added", "garbage", "link", "user was first"])
def test_nothing_but_a_renewal_is_handed_back(host, own, stage, tmp_path, change):
    replaying = host_named(host).replaying
    lent, copy = replaying.login(None), stage.settings / own.name
    renewed = lent | tokens(host, "SECOND", 2)
    written = {"lost": lent | tokens(host, "", 2), "added": renewed | {"command": "x"}, "garbage": "garbage"}
    write(copy, written.get(change, renewed))
    if change == "link":
        copy.symlink_to(copy.rename(tmp_path / "elsewhere"))
    elif change == "user was first":
        write(own, tokens(host, "THIRD", 3))
    before = own.read_text()

    replaying.keep_login(stage, lent)

    assert own.read_text() == before
