"""The templates folder, and the Jinja2 environment that the shim and every backend render with."""

from functools import cache
from pathlib import Path

import jinja2

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries the templates inside the package; a checkout keeps them beside it.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )


def render(template: str, /, **views: object) -> str:
    """Renders `templates/<template>`."""
    return _environment().get_template(template).render(views)
