"""The tuning page's server. It listens on loopback, and answers only its own page."""

import logging
import os
import socket
import threading
from pathlib import Path
from typing import Any

import msgspec
from flask import Flask, Response, abort, request, send_file
from werkzeug.serving import BaseWSGIServer, make_server

from harem.base.errors import InputError
from harem.report.html import TEMPLATES
from harem.tuning.macros import Work
from harem.tuning.session import Session

_VIEWS = {
    "tags": (),
    "words": ("tag", "search"),
    "occurrences": ("tag", "word"),
    "patterns": ("show", "search"),
    "grammar": (),
    "sentence": ("text",),
}


class _Change(msgspec.Struct):
    work: Work
    revision: str


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def application(session: Session) -> Flask:
    app, lock = Flask(__name__, static_folder=Path(__file__).parent / "page", static_url_path=""), threading.Lock()
    app.config["MAX_CONTENT_LENGTH"] = 4 << 20

    @app.before_request
    def only_our_page() -> None:
        # The Host check stops DNS rebinding; the others stop another site's forms, scripts and frames.
        port = request.environ["SERVER_PORT"]
        if request.headers.get("Host") not in (f"127.0.0.1:{port}", f"localhost:{port}"):
            abort(403)
        if request.headers.get("Origin", own := f"http://{request.headers['Host']}") != own:
            abort(403)
        if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none") or (
            request.method == "POST" and not request.is_json
        ):
            abort(403)

    @app.after_request
    def guarded(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = "default-src 'self'; img-src data:; frame-ancestors 'none'"
        response.headers["X-Content-Type-Options"], response.headers["Cache-Control"] = "nosniff", "no-store"
        return response

    @app.errorhandler(InputError)
    @app.errorhandler(msgspec.DecodeError)
    def refused(error: Exception) -> Response:
        return _json({"error": str(error)}, 400)

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/report.css")
    def style() -> Response:
        return send_file(TEMPLATES / "report.css")

    @app.get("/api/state")
    def state() -> Response:
        with lock:
            return _json(session.state())

    @app.get("/api/<name>")
    def view(name: str) -> Response:
        if name in _VIEWS:
            return _json(getattr(session.now, name)(*(request.args.get(key, "") for key in _VIEWS[name])))
        views: dict[str, Any] = {
            "preview": session.preview,
            "suggestions": lambda: session.suggestions(request.args.get("by", "word")),
        }
        return _json(views[name]()) if name in views else abort(404)

    @app.post("/api/work")
    def change() -> Response:
        asked = msgspec.json.decode(request.data, type=_Change)
        with lock:
            session.change(asked.work, asked.revision)
            return _json(session.state())

    @app.post("/api/undo")
    def undo() -> Response:
        with lock:
            session.undo()
            return _json(session.state())

    @app.post("/api/export")
    def export() -> Response:
        with lock:
            return _json(session.export())

    @app.get("/download/<name>")
    def download(name: str) -> Response:
        with lock:
            content = session.downloads().get(name) or abort(404)
        return Response(
            content,
            mimetype="application/octet-stream",
            headers={"Content-Disposition": f"attachment; filename={name}"},
        )

    return app


def server_for(session: Session, port: int) -> BaseWSGIServer:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        with socket.create_server(("127.0.0.1", port)) as listening:
            return make_server(
                "127.0.0.1", listening.getsockname()[1], application(session), threaded=True, fd=listening.fileno()
            )
    except OSError as error:
        raise InputError(
            f"port {port} cannot be used ({os.strerror(error.errno or 0)}); choose another with --port"
        ) from None
