"""One dashboard process and one Chromium for all tests."""

import secrets
from importlib.resources import files

import pytest
from browsing import Tab, chromium, serving


@pytest.fixture(scope="session")
def dashboard(server):
    """The address of a dashboard on the test server."""
    with serving() as url:
        yield url


@pytest.fixture(scope="session")
def browser():
    with chromium() as context:
        yield context


@pytest.fixture
def tab(browser, dashboard):
    """A tab that fails its test on a traceback, a script's error or a request to another host."""
    opened = Tab(browser.new_page(), dashboard)
    yield opened
    opened.page.close()
    assert opened.faults == []


@pytest.fixture(scope="session")
def examples(atlas):
    """A corpus of all the bundled examples. Tests may add runs, but no documents or decisions."""
    name = f"test-examples-{secrets.token_hex(4)}"
    assert not atlas.ingest(str(files("argatlas") / "examples"), name).failed
    yield name
    atlas.corpora.delete(name)
