"""Serves a site on the loopback interface."""

import errno
import sys
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from grader.errors import UserError
from grader.packaging.site.assets import ASSETS_DIRECTORY_NAME

_LOOPBACK_ADDRESS = "127.0.0.1"


class SiteServer(ThreadingHTTPServer):
    """Listens on `port`, or on any free one if that is 0, for requests of files in `directory`."""

    allow_reuse_address = sys.platform != "win32"  # There, it allows binding a port that is in use.
    request_queue_size = 64

    def __init__(self, directory: Path, port: int) -> None:
        handler = partial(_SiteRequestHandler, directory=directory.resolve())
        try:
            super().__init__((_LOOPBACK_ADDRESS, port), handler)
        except OSError as error:
            cause = "is in use" if error.errno == errno.EADDRINUSE else f"failed ({error.strerror})"
            raise UserError(
                f"Port {port} {cause}. Stop any program that uses it, or choose another with "
                "--port. A browser keeps saved work for each port separately."
            ) from error

    @property
    def url(self) -> str:
        return f"http://{_LOOPBACK_ADDRESS}:{self.server_port}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A browser may cancel a download.
            super().handle_error(request, client_address)


class _SiteRequestHandler(SimpleHTTPRequestHandler):
    # The system's media types may be wrong, and a browser then rejects a module or a style sheet.
    extensions_map = {
        ".css": "text/css; charset=utf-8",
        ".gz": "application/gzip",
        ".html": "text/html; charset=utf-8",
        ".js": "text/javascript; charset=utf-8",
        ".svg": "image/svg+xml",
        ".txt": "text/plain; charset=utf-8",
        ".woff2": "font/woff2",
    }

    def send_head(self) -> Any:
        """Hide files such as .git, and ignore modification times, which have whole seconds."""
        if "/." in unquote(urlsplit(self.path).path).replace("\\", "/"):
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        del self.headers["If-Modified-Since"]
        return super().send_head()

    def send_response(self, code: int, message: str | None = None) -> None:
        super().send_response(code, message)
        is_asset = code == HTTPStatus.OK and f"/{ASSETS_DIRECTORY_NAME}/" in self.path
        self.send_header("Cache-Control", "max-age=31536000, immutable" if is_asset else "no-cache")

    def list_directory(self, path: Any) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing."""
