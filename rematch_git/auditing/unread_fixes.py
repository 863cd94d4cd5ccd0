"""Says why a host does not load a file, and how to mend that."""

import posixpath
import shlex

from rematch_git.hosts import host_named
from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD


def explained(host_name: str, source: str, reason: str, detail: str) -> tuple[str, str, str]:
    """The cause, the fix and its command. `reason` and `detail` are those of a `Skip`."""
    host, folder = host_named(host_name), posixpath.dirname(source)
    title, follows = host.title, host.instructions.LOADING.most_hops
    if reason == "cut":
        cause = f"{title} reads only the first {detail} bytes of the rule files."
        return cause, "shorten the file, or raise `project_doc_max_bytes` in .codex/config.toml", ""
    if reason == "excluded":
        return f"`claudeMdExcludes` has `{detail}`.", f"remove that from the settings of {title}", ""
    if reason == "misspelt":
        cause = f"{title} looks for {detail}, and this disk tells upper from lower case."
        return cause, "rename it", f"git mv {shlex.join([source, detail])}"
    if reason == "nested":
        cause = f"{title} loads it only if the session starts in {folder}/."
        return cause, f"start {title} there, or move the instructions to the {AGENTS_MD} at the top", ""
    if reason == "include" and follows:
        cause = f"It is more than {follows} includes deep, and {title} follows no further."
        return cause, f"add the line @{source} to the rule file at the top", ""
    if reason == "include":
        cause = f"{detail} pulls it in with `@`, which {title} does not follow."
        return cause, f"move the instructions to {detail}", ""
    if detail:
        include = f"add the line @{posixpath.relpath(source, posixpath.dirname(detail) or '.')} to {detail}"
        return f"{title} loads {detail} in its place.", include if follows else f"move them to {detail}", ""
    if not follows:
        command = shlex.join(["ln", "-s", posixpath.basename(source), posixpath.join(folder, AGENTS_MD)])
        return f"{title} reads only {AGENTS_MD}.", f"make {AGENTS_MD} a link to it", command
    cause = f"{title} reads no {AGENTS_MD} in a project that has a {CLAUDE_MD}."
    if reason == "too-old":
        cause = f"The version of {title} in your latest session does not read {AGENTS_MD}."
    own = posixpath.join(folder, CLAUDE_MD)
    return cause, f"create {own} with the line @{AGENTS_MD}", f"echo '@{AGENTS_MD}' >> {shlex.quote(own)}"
