"""No secret of a URL is stored, printed or sent."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from projects import NAMES

from harem.history.secrets import without_secrets

URLS = [
    "http://ana:zork/quux@HOST/r.git",
    "http://ana:zork@quux@HOST/r.git",
    "http://ana:zork@quux/xyzzy@HOST/r.git",
    "http://ana:zork?quux@HOST/r.git",
    "http://ana:zork#quux@HOST/r.git",
    "http://ana:zork%2Fquux@HOST/r.git",
    "http://zorkquux@HOST/r.git",
    "http://zorkquux:x-oauth-basic@HOST/r.git",
    "http://HOST/r.git?token=zork&key=quux",
    "http://HOST/r.git?token=zork@quux",
    "http://HOST/r.git#zork",
    "http://HOST/zork0123456789abcdef0123456789/r.git",
    "ssh://ana:zork/quux@HOST/r.git",
    "ana:zork/quux@HOST:r.git",
]


@pytest.fixture
def host(monkeypatch):
    """A server that refuses everything. It is the proxy too, so that no misread URL leads elsewhere."""

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(403)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        address = f"127.0.0.1:{server.server_port}"
        monkeypatch.setenv("http_proxy", f"http://{address}")
        for name in "no_proxy", "NO_PROXY":
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("GIT_SSH_COMMAND", 'f() { echo "$@" >&2; false; }; f')
        yield address
        server.shutdown()


def leaks(tmp_path, *texts):
    written = [*tmp_path.glob("history*"), *tmp_path.glob(".history*/*"), *tmp_path.glob("reports/*")]
    everything = "".join([*texts, *(path.read_text("latin-1") for path in written if path.is_file())])
    return [word for word in ("zork", "quux", "xyzzy") if word in everything]


@pytest.mark.parametrize("url", [*URLS, "http://ana:zork quux@HOST/r.git", "http://HOST/r.git?token=" + "zork" * 99])
def test_the_repositorys_secret_goes_nowhere(project, host, smtp, run_harem, tmp_path, url):
    config = project.config(repository=url.replace("HOST", host), more=smtp.settings + 'ca-file = "ca.pem"')
    cycle, since = run_harem("watch", config, status=1), run_harem("watch", config, "--since", "HEAD", status=2)
    assert "git fetch failed" in cycle.out
    mail = [part.get_content() for part in smtp[0].iter_parts()]
    assert leaks(tmp_path, cycle.out, cycle.err, since.err, *mail) == []


@pytest.mark.parametrize("url", URLS)
def test_a_submodules_secret_goes_nowhere(project, host, run_harem, file, tmp_path, url):
    file("source/.gitmodules", f'[submodule "rules"]\npath = rules\nurl = "{url.replace("HOST", host)}"\n')
    project.git("add", ".")
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},rules")
    project.git("commit", "-qm", "Add the rules")
    printed = run_harem("watch", project.config(), status=1).out
    assert "git submodule failed" in printed
    assert leaks(tmp_path, printed) == []


def test_nor_does_one_that_a_build_prints_or_a_commit_quotes(project, run_harem, file, tmp_path):
    cut_off = "http://ana:" + "zork" * 6000 + "@example.org"
    file("source/log", "\n".join([cut_off, *URLS]))
    project.commit(f"Fetch from {URLS[0]}", NAMES)
    printed = run_harem("watch", project.config('build = "cat log; false"'), status=1).out
    assert "http://***@HOST/r.git" in printed
    assert leaks(tmp_path, printed) == []


@pytest.mark.parametrize(
    "text",
    ["see https://example.org:8080/a/b.html.", "git@example.org:team/r.git", "tag.c:12: why? a=b", "file:///a/b"],
)
def test_what_holds_no_secret_is_left(text):
    assert without_secrets(text) == text
