"""Serves a directory during a test."""

from contextlib import contextmanager
from threading import Thread

from grader.packaging.site.server import SiteServer


@contextmanager
def serve_directory(directory, port=0, requested_paths=None):
    """Yield the URL of `directory`. The path of each request is appended to `requested_paths`."""
    with SiteServer(directory, port) as server:
        if requested_paths is not None:
            _record_requests(server, requested_paths)
        thread = Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02})
        thread.start()
        try:
            yield server.url
        finally:
            server.shutdown()
            thread.join()


def _record_requests(server, requested_paths):
    create_handler = server.RequestHandlerClass

    def handle_request(*args):
        handler = create_handler(*args)
        if hasattr(handler, "path"):  # A browser may open a connection, and send nothing.
            requested_paths.append(handler.path)

    server.RequestHandlerClass = handle_request
