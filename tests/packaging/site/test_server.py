"""The server of `grader site --serve`."""

from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from grader.packaging import cli
from grader.packaging.site.server import SiteServer
from tests.helpers import write_files
from tests.web.serving import serve_directory


@pytest.mark.parametrize(
    ("path", "expected_status", "expected_type"),
    [
        ("/", 200, "text/html"),
        ("/grader-assets/main.js", 200, "text/javascript"),
        ("/grader-assets/answer.key", 200, "application/"),
        ("/grader-assets/", 404, "text/html"),
        ("/%2egit/HEAD", 404, "text/html"),
    ],
)
def test_response_has_status_and_media_type(path, expected_status, expected_type, tmp_path):
    names = ["index.html", "grader-assets/main.js", "grader-assets/answer.key", ".git/HEAD"]
    with serve_directory(write_files(tmp_path, dict.fromkeys(names, "text"))) as url:
        connection = HTTPConnection(urlsplit(url).netloc)
        connection.request("GET", path)
        with connection.getresponse() as response:
            assert response.status == expected_status
            assert response.headers["Content-Type"].startswith(expected_type)


def test_port_in_use_is_reported_before_the_build(tmp_path, run_cli):
    with SiteServer(tmp_path, 0) as server:
        output = run_cli(
            "site", tmp_path / "site", "--serve", "--port", server.server_port, status=2
        )
    assert f"Port {server.server_port} is in use" in output
    assert not (tmp_path / "site").exists()


def test_serve_prints_a_loopback_url_and_exits_on_interrupt(tmp_path, run_cli, monkeypatch):
    def raise_interrupt(server):
        raise KeyboardInterrupt

    monkeypatch.setattr(cli, "build_site", lambda *args, **options: [])
    monkeypatch.setattr(cli, "_DEFAULT_PORT", 0)
    monkeypatch.setattr(SiteServer, "serve_forever", raise_interrupt)
    assert "Serving at http://127.0.0.1:" in run_cli("site", tmp_path, "--serve")


def test_port_requires_serve(tmp_path, run_cli):
    assert "only with --serve" in run_cli("site", tmp_path, "--port", 8000, status=2)
