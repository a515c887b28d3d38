"""One self-contained HTML page that shows chains, and with a response, scores and errors."""

from corefio.analysis.view.page import Page, view

__all__ = ["Page", "view"]
