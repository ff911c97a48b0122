import json
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from harem.cli import program

if os.environ.get("HAREM_REFERENCE"):  # some tests change the working folder
    os.environ["HAREM_REFERENCE"] = os.path.abspath(os.environ["HAREM_REFERENCE"])
os.environ["PYTHONWARNINGS"] = "error"  # in the programs that tests start, as in the tests themselves

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=3000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run_harem(capsys):
    """Run a command in this process, and check its exit status."""

    def run(*arguments, status=0):
        capsys.readouterr()
        outcome = Outcome(program.run([str(each) for each in arguments]), *capsys.readouterr())
        assert outcome.status == status, outcome
        return outcome

    return run


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def data():
    if not os.environ.get("HAREM_REFERENCE"):
        pytest.skip("HAREM_REFERENCE does not name the reference data")
    return Path(os.environ["HAREM_REFERENCE"]).resolve() / "data"


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not path:
        pytest.skip("no Chromium on the PATH, or named by CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking", "--disable-component-update"]
        )


@pytest.fixture
def page(browser):
    """A page that fails the test if a script fails, and that lists its requests."""
    page, errors = browser.new_page(), []
    page.requests = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: page.requests.append(request.url))
    yield page
    page.close()
    assert not errors
