import os
import shutil

import pytest


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium")
    if not program:
        (pytest.fail if os.environ.get("COREFIO_REQUIRE_TOOLS") == "1" else pytest.skip)("chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def tab(browser):
    return browser.new_page(offline=True, has_touch=True)


@pytest.fixture
def show(tab, tmp_path):
    """Opens HTML from a file. The test fails if the page throws, opens a dialog or asks for anything more."""
    path = tmp_path / "view.html"
    events = []

    def record(event):
        if getattr(event, "url", "").partition("#")[0] != path.as_uri():
            events.append(event)

    def open_page(html, fragment="", width=1280):
        path.write_text(html, encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": 720})
        tab.goto("about:blank")
        tab.goto(path.as_uri() + fragment)
        return tab

    for kind in "pageerror", "dialog", "request":
        tab.on(kind, record)
    yield open_page
    for kind in "pageerror", "dialog", "request":
        tab.remove_listener(kind, record)
    assert events == []
