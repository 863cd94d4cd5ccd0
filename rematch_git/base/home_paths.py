"""Finds paths in a person's home folder, and tells them from web routes and from the homes of containers."""

import re

_PATH = re.compile(
    r"(?:(?<![\w.*/}-])|(?<=file://)|(?<=/mnt/c))(?P<root>/home/|/Users/|/?[A-Za-z]:[\\/]+Users[\\/]+)"
    r"(?P<name>[^\W\d][\w.-]*)(?=(?P<rest>[^\s`'\"]{0,500}))"
)
_NOBODY = re.compile(
    r"""(?ix) # accounts that images, runners and systems bring
    node|deno|bun|app|appuser|nonroot|runner|ubuntu|debian|ec2-user|vscode|codespace|gitpod|jovyan|vagrant|pi
    |circleci|travis|jenkins|gitlab-runner|linuxbrew|git|www|www-data|site|deploy|docker|build|builder|ci|coder
    |gradle|airflow|postgres|pptruser|pwuser|seluser|nextjs|rails|sail|agent|sandbox|shared|public|default|guest
    # what people write in place of a name
    |user|username|you|your[\w-]*
    # pages and files of a site
    |dashboard|index|settings|profile|feed|about|login|overview|search|details|edit|create|list
    |[\w-]+\.(?:html?|[jt]sx?|php|s?css|vue|svelte|png|svg|jpg|json|md)"""
)
_ROUTE_BEFORE = re.compile(
    r"(?i)(?:\b(?:routes?|pages?|endpoints?|urls?|screens?|get|post|put|patch|delete)(?: is| at|:)?"
    r"|\b(?:redirect|navigat|link|rout)\w*(?: \w+)? to|(?:href|to)=)\s*[`'\"]?\Z"
)
_ROUTE_AFTER = re.compile(r"(?i)[`'\"]? (?:routes?|pages?|endpoints?|url|screens?|views?|tab)\b")
_ROUTES = re.compile(r"(?i)\b(?:routes?|endpoints?)\b")
_IN_AN_IMAGE = re.compile(
    r"(?i:dockerfile|container|\b(?:docker|the|base) image\b|\bpod\b)|\b(?:WORKDIR|COPY)\b"
)


def has_home_path(text: str) -> bool:
    return any(_is_personal(found, text) for found in _PATH.finditer(text))


def mask_home_paths(text: str) -> str:
    """Replace the person's name in each home path with `[user]`."""

    def masked(found: re.Match[str]) -> str:
        return f"{found['root']}[user]" if _is_personal(found, text) else found[0]

    return _PATH.sub(masked, text)


def _is_personal(found: re.Match[str], text: str) -> bool:
    end = found.end("rest")
    before, after = text[max(0, found.start() - 200) : found.start()], text[end : end + 200]
    if _NOBODY.fullmatch(found["name"].rstrip(".")):
        return False
    if ":" in found["root"] or ":/" in found["rest"]:  # a drive, or the host's side of a mount
        return True
    if _ROUTE_BEFORE.search(before) or _ROUTE_AFTER.match(after):
        return False
    sentence = re.split(r"[.;]\s", before)[-1] + " " + re.split(r"[.;]\s", found["rest"][-1:] + after)[0]
    is_short = found["rest"].count("/") < 2 and not re.search(r"\.\w", found["rest"])
    if is_short and _ROUTES.search(sentence) and not re.search(r"\b(?:in|from) `?\Z", before):
        return False
    is_mounted = re.search(r"(?i)\b(?:mount|copy|bind)s? [`'\"]?\Z", before)
    return found["root"] != "/home/" or bool(is_mounted) or not _IN_AN_IMAGE.search(sentence)
