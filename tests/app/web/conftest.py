import pytest
from playwright.sync_api import expect

from tests.app.web.browser import CHROMIUM, launched_chromium
from tests.app.web.examples import finished_job, tumour
from tests.support.processes import Lab
from tests.support.programs import required_program

# Nothing here is timed, so a busy machine may take as long as it likes.
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("page")) as lab:
        yield lab.serve()


@pytest.fixture(scope="package")
def tumour_job(server):
    return finished_job(server.http, tumour())


# Playwright runs an event loop until it is stopped, which must be before other folders' tests start theirs.
@pytest.fixture(scope="module")
def browser():
    required_program(CHROMIUM or "chromium")
    with launched_chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, server):
    """Fails its test on any console error, breach of the security policy, alert or request to another host.

    Chromium itself logs each refused request. A test that expects one adds its status to `page.refusals`.
    """
    complaints = []
    with browser.new_context(base_url=server.url, viewport={"width": 1280, "height": 1000}) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.refusals = []
        page.on("console", lambda message: message.type in ("error", "warning") and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("dialog", lambda dialog: (complaints.append(f"alert {dialog.message}"), dialog.dismiss()))
        page.on("request", lambda request: "://127.0.0.1:" in request.url or complaints.append(request.url))
        yield page
    expected = ["willReadFrequently", *(f"responded with a status of {status}" for status in page.refusals)]
    assert [text for text in complaints if not any(part in text for part in expected)] == []
