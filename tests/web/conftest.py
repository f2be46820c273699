import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.web.support import Reviewer

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def reviewer(browser):
    """Opens a browser on an address, under a name."""
    opened = []

    def open_one(url, name):
        opened.append(Reviewer(browser, url, name))
        return opened[-1]

    yield open_one
    for one in opened:
        one.page.close()
        assert one.faults == []
