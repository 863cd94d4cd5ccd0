"""Copilot's tools under the names and arguments that the other hosts share. Hooks import this module."""

_TOOLS = {"view": "read", "create": "write", "str_replace": "edit", "insert": "edit", "rg": "grep"}
_ARGUMENTS = {"file_text": "content", "old_str": "old_string", "new_str": "new_string"}
_EDITOR_COMMANDS = ("view", "create", "str_replace", "insert", "edit")


def shared_form(tool: str, arguments: object) -> tuple[str, object]:
    if isinstance(arguments, dict):
        arguments = {_ARGUMENTS.get(key, key): value for key, value in arguments.items()}
        # One tool, str_replace_editor, does the work of all the file tools. A hook is told "Edit".
        if tool in ("str_replace_editor", "Edit") and arguments.get("command") in _EDITOR_COMMANDS:
            tool = arguments.pop("command")
    return _TOOLS.get(tool, tool), arguments
