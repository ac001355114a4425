import pytest
from playwright.sync_api import expect, sync_playwright

from annotation.projects.settings import create_project
from tests.support import programs
from tests.support.instance import Instance
from tests.support.study import Study

expect.set_options(timeout=30_000)


@pytest.fixture
def study(transactional_db, tmp_path, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    return Study(create_project(None, slug="study", name="Study"), tmp_path)


@pytest.fixture
def other_study(study, tmp_path):
    """Another project, whose people are outsiders to `study`."""
    return Study(create_project(None, slug="other", name="Other"), tmp_path)


@pytest.fixture
def instance(tmp_path):
    instance = Instance(tmp_path)
    yield instance
    instance.stop()


@pytest.fixture(scope="session")
def browser():
    path = programs.require("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking", "--disable-quic"]
        )


@pytest.fixture
def new_page(browser):
    """Opens pages, each with cookies of its own. A script error or a breach of the content policy fails the test."""
    contexts, errors = [], []

    def open_page(**options):
        contexts.append(browser.new_context(**{"locale": "en-US", **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def visit(live_server, new_page):
    """Opens a path of the test's own database in the browser, as one of the study's people."""

    def visit_as(person, path, **options):
        page = new_page(base_url=live_server.url, **options)
        page.context.add_cookies(
            [{"name": "sessionid", "value": person.cookies["sessionid"].value, "url": live_server.url}]
        )
        page.goto(path)
        return page

    return visit_as
