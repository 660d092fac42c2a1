"""The kit's two sites, each built once in a test session, and a browser."""

import os
import shutil
import sqlite3
from contextlib import chdir, closing, contextmanager

import pytest

from grader.packaging.site.command import build_site
from tests.helpers import ROOT
from tests.web.serving import serve_directory

BUILD_TIMEOUT_SECONDS = 900


@contextmanager
def lock_file(path):
    """Hold an exclusive lock between processes. SQLite provides one on every platform."""
    with closing(sqlite3.connect(path, timeout=BUILD_TIMEOUT_SECONDS)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        yield


@pytest.fixture(scope="session")
def sites_directory(tmp_path_factory):
    """The parent of the sites' directories, which all of xdist's workers share."""
    if not shutil.which("node"):
        pytest.skip("Needs Node.js.")
    directory = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        directory = directory.parent
    (directory / "sites").mkdir(exist_ok=True)
    return directory / "sites"


def build_site_once(directory, has_solutions):
    with lock_file(directory.parent / "build.lock"), chdir(ROOT):
        if not (directory / "index.html").exists():
            build_site(directory, None, has_solutions)
    return directory


@pytest.fixture(scope="session")
def site_directory(sites_directory):
    """The site without solutions. A test that changes it must use a copy."""
    return build_site_once(sites_directory / "graded", has_solutions=False)


@pytest.fixture(scope="session")
def self_study_site_directory(sites_directory):
    return build_site_once(sites_directory / "self-study", has_solutions=True)


@pytest.fixture(scope="session")
def server_url(sites_directory):
    with serve_directory(sites_directory) as url:
        yield url


@pytest.fixture(scope="session")
def site_url(server_url, site_directory):
    """The URL of the site without solutions, which is under a sub-path and ends with a slash."""
    return f"{server_url}{site_directory.name}/"


@pytest.fixture(scope="session")
def self_study_site_url(server_url, self_study_site_directory):
    return f"{server_url}{self_study_site_directory.name}/"


@pytest.fixture(scope="module")
def browser():
    """Chromium. It lasts for one module, because a process can run only one Playwright at once."""
    if not shutil.which("chromium"):
        pytest.skip("Needs Chromium.")
    from playwright.sync_api import sync_playwright  # Only needed where there is a browser.

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()
