"""The templates folder and its renderer, as the backends use them."""

from bindgen.templating import TEMPLATES, render

__all__ = ["TEMPLATES", "render"]
