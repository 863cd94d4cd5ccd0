from rematch_git.learning.reflection_queue import diagnose


def test_there_is_no_model_until_one_is_chosen_and_no_default_address(shop):
    assert shop.json("model")["model"] is None
    assert "--url" in shop.run("model", "openai", "small", code=1).stderr
    assert "no model is chosen" in shop.run("model", "--check", code=1).stderr
    assert shop.json("model")["model"] is None


def test_a_check_is_a_logged_call_and_off_forgets_the_choice(shop, endpoint):
    assert "It answers" in shop.run("model", "--check").stdout
    assert shop.json("model")["today"] == {"calls": 1, "tokens": 120}
    assert shop.json("model", "--log")["calls"][0]["purpose"] == "check"
    shop.run("model", "off")
    assert "rematch.model" not in shop.git("config", "--list")


def test_limits_outlast_a_change_of_address_but_the_key_does_not(shop, endpoint):
    shop.run("model", "--key-env", "SHOP_KEY", "--daily-calls", "5")
    assert "SHOP_KEY holds no key" in diagnose(shop.repo)[0]
    chosen = shop.json("model", "--url", f"{endpoint.url}/other")["model"]
    assert (chosen["key_variable"], chosen["daily_calls"]) == (None, 5)


def test_a_faulty_setting_is_named_and_can_be_replaced(shop, endpoint):
    shop.git("config", "rematch.model.timeout", "soon")
    assert "rematch.model.* is not valid" in diagnose(shop.repo)[0]
    assert shop.json("model", "pi")["model"]["timeout"] == 120


def test_a_host_that_would_lose_the_users_own_provider_is_refused(shop, monkeypatch):
    monkeypatch.setenv("COPILOT_PROVIDER_BASE_URL", "http://localhost:11434/v1")

    assert "rematch model openai" in shop.run("model", "copilot", code=1).stderr
    assert shop.json("model")["model"] is None
