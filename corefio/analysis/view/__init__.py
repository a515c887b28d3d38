"""One self-contained HTML page that shows chains, and with a response, scores and errors."""

from corefio.analysis.view.page import Page, notebook_html, view

__all__ = ["Page", "notebook_html", "view"]
