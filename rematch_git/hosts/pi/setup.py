"""pi's settings folder and one-shot command."""

from pathlib import Path

from rematch_git.hosts import one_shot, settings_files
from rematch_git.hosts.one_shot import Answer, Question
from rematch_git.hosts.script_adapter import ScriptAdapter

PROGRAM = "pi"

# The flags that omp has too.
PLAIN_CALL = ("--print", "--mode", "json", "--no-tools", "--no-session", "--no-extensions", "--no-skills")


def settings_folder() -> Path:
    return settings_files.folder_from("PI_CODING_AGENT_DIR", Path.home() / ".pi" / "agent")


def skills_folder() -> Path:
    return settings_folder() / "skills"


def adapter() -> ScriptAdapter:
    return extension_in(settings_folder())


def extension_in(folder: Path) -> ScriptAdapter:
    return ScriptAdapter("omp-and-pi.js", folder / "extensions" / "rematch.js")


def obstacles() -> list[str]:
    path = settings_folder() / "settings.json"
    patterns = settings_files.read_json(path).get("extensions") or []
    if any(
        str(pattern).startswith(("-", "!")) and str(pattern).endswith("rematch.js") for pattern in patterns
    ):
        return [f"{path} turns rematch's extension off: turn it on with `pi config`."]
    return []


def ask(question: Question) -> Answer:
    flags = [*PLAIN_CALL, "--no-prompt-templates", "--no-context-files", *prompt_flags(question)]
    return read_answer(one_shot.run([PROGRAM, *flags], question))


def prompt_flags(question: Question) -> list[str]:
    # The empty addition keeps the user's APPEND_SYSTEM.md out.
    system = question.file("system.md", question.system)
    return ["--system-prompt", system, "--append-system-prompt", "", *question.model_flag()]


def read_answer(output: one_shot.Output) -> Answer:
    messages = [event["message"] for event in output.of_type("message_end")]
    replies = [message for message in messages if message.get("role") == "assistant"]
    last = replies[-1] if replies else {}
    text = "".join(block.get("text", "") for block in last.get("content", []))
    tokens = sum(reply.get("usage", {}).get("totalTokens", 0) for reply in replies)
    # In JSON mode pi exits 0 after a provider's error.
    return output.answer(text, tokens, last.get("errorMessage"))
