import email
import email.policy
import socket
import ssl
import subprocess
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from projects import NAMES, PASSWORD, TAGGER, commit_in, git_in


@pytest.fixture
def project(tmp_path, file):
    texts = [
        f"<DOC><DOCNO>d{n}</DOCNO><PER>{['Rui', 'Ana'][n % 2]}</PER> foi {n} vezes a "
        f"<LOC>{['Faro', 'Braga'][n % 2]}</LOC></DOC>"
        for n in range(14)
    ]
    file("gold.txt", "\n".join(texts))

    def git(*arguments):
        return git_in(tmp_path / "source", *arguments)

    def commit(message, names):
        file("source/names.sed", names)
        return commit_in(tmp_path / "source", message)

    def config(source="", command=TAGGER, more="", repository="source"):
        target = f'[[target]]\nname = "pt"\ngold = "gold.txt"\ncommand = "{command}"\nreference = "Rui"\n'
        return file("watch.toml", f'[source]\nrepository = "{repository}"\n{source}\n{target}{more}')

    file("source/names.sed", "")
    git("init", "-q")
    return SimpleNamespace(
        git=git, commit=commit, config=config, first=commit("Start", NAMES), history=tmp_path / "history.sqlite"
    )


@pytest.fixture
def smtp(tmp_path, monkeypatch):
    """A server that insists on TLS and a password, with a certificate of its own making."""
    key, certificate = tmp_path / "key.pem", tmp_path / "ca.pem"
    options = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext "
        "subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(["openssl", *options.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    class Box(list):
        settings = (
            f'[mail]\nhost = "127.0.0.1"\nport = {port}\nfrom = "a@example.org"\nto = "b@example.org"\nuser = "a"\n'
        )

        async def handle_DATA(self, server, session, envelope):
            assert envelope.content.isascii()
            self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    def authenticator(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == PASSWORD.encode())

    monkeypatch.setenv("HAREM_SMTP_PASSWORD", PASSWORD)
    server = Controller(
        box := Box(),
        "127.0.0.1",
        port,
        server_hostname="test",
        tls_context=context,
        require_starttls=True,
        auth_required=True,
        authenticator=authenticator,
    )
    server.start()
    yield box
    server.stop()
