import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from helpers import command
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("there is no `chromium` on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Fails its test on any console error, dialog or outside request."""
    context = browser.new_context(viewport={"width": 1100, "height": 900})
    page, faults = context.new_page(), []
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    outside = re.compile(r"^https?://(?!127\.0\.0\.1:)")
    page.route(outside, lambda route: (faults.append(route.request.url), route.abort()))
    yield page
    context.close()
    assert not faults


@pytest.fixture(scope="package")
def serving():
    @contextmanager
    def serve(folder):
        arguments = command("serve", "--port", 0)
        with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                yield server.stdout.readline().split()[-1]
            finally:
                server.terminate()

    return serve
