"""Where `entries/`, `hooks/` and `schema/` are: inside an installed wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

ENTRIES = _ROOT / "entries"
HOOKS = _ROOT / "hooks"
SKILL = HOOKS / "skill" / "SKILL.md"
SCHEMA = _ROOT / "schema"
