import pytest

from rematch_git.sessions.families import family_of


@pytest.mark.parametrize(
    ("family", "models"),
    [
        ("claude", ["anthropic/claude-sonnet-4-5", "us.anthropic.claude-opus-4-1-v1:0", "opus", "my-Sonnet"]),
        ("gpt", ["gpt-5.1-codex", "o3", "openai/o4-mini", "chatgpt-4o-latest", "codex-mini", "gpt-oss:20b"]),
        ("gemini", ["models/gemini-2.5-pro"]),
        ("qwen", ["Qwen/Qwen3-Coder-480B", "qwen2.5-coder:7b"]),
        ("deepseek", ["deepseek-r1-distill-llama-70b"]),
        ("llama", ["meta-llama/Meta-Llama-3.1-8B", "codellama:13b"]),
        ("mistral", ["mistral-large", "devstral-small"]),
        ("nova", ["us.amazon.nova-pro-v1:0"]),
        ("granite", ["ibm/granite-4"]),
        ("unknown", ["", "123"]),
    ],
)
def test_a_models_family_is_read_from_its_name(family, models):
    assert {family_of(model) for model in models} == {family}
