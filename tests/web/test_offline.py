"""The service worker: offline use, rebuilt sites, and other sites on the same origin."""

import shutil
from collections import Counter
from contextlib import closing

import pytest

from grader.packaging.site.output_directory import write_site
from grader.packaging.site.site_files import render_offline_worker
from tests.web.serving import serve_directory

PYTHON_TIMEOUT_MS = 120_000
# It resolves to the last state of the newest service worker's installation.
INSTALL_SCRIPT = """async () => {
  const registration = await navigator.serviceWorker.register("offline_worker.js");
  await registration.update();
  const worker = registration.installing;
  if (worker) {
    await new Promise(resolve => worker.addEventListener("statechange", resolve));
  }
  return worker?.state;
}"""
WAIT_FOR_ACTIVATION_SCRIPT = """async url => {
  const registration = await navigator.serviceWorker.getRegistration(url);
  for (let attempt = 0; attempt < 300 && registration.waiting; attempt++) {
    await new Promise(resolve => setTimeout(resolve, 100));
  }
}"""
READ_ASSET_SCRIPT = "async () => (await fetch(document.querySelector('a').href)).text()"
LIST_CACHED_URLS_SCRIPT = """async () => {
  const cache = await caches.open(`grader-site ${location.href}`);
  return (await cache.keys()).map(request => request.url.slice(location.href.length)).sort();
}"""


def write_small_site(directory, build_id):
    """Write a site whose page links to one asset. The text of both is `build_id`."""
    asset_path = f"grader-assets/{build_id}.txt"
    html = f'<link rel="icon" href="data:,"><a href="{asset_path}">{build_id}</a>'
    files = {
        asset_path: build_id.encode(),
        "index.html": html.encode(),
        "offline_worker.js": render_offline_worker(build_id, [asset_path]),
    }
    write_site(directory, files)


def install_site(page, url):
    page.goto(url)
    page.evaluate(INSTALL_SCRIPT)
    page.wait_for_function(
        f"() => navigator.serviceWorker.controller?.scriptURL == '{url}offline_worker.js'"
    )


def read_build_ids(page):
    """Return the build of the page, and that of its asset."""
    return page.inner_text("a"), page.evaluate(READ_ASSET_SCRIPT)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


def test_site_works_offline_after_one_visit_that_downloads_nothing_twice(
    browser, site_directory, tmp_path
):
    shutil.copytree(site_directory, tmp_path / "host" / "course")
    requested_paths = []
    # Only a profile on disk has an HTTP cache that is large enough.
    context = browser.browser_type.launch_persistent_context(
        tmp_path / "profile", executable_path=shutil.which("chromium")
    )
    with closing(context):
        page = context.new_page()
        page.set_default_timeout(PYTHON_TIMEOUT_MS)
        with serve_directory(tmp_path / "host", requested_paths=requested_paths) as url:
            page.goto(f"{url}course/")
            page.wait_for_function("() => navigator.serviceWorker.controller")
        assert [path for path, count in Counter(requested_paths).items() if count > 1] == []

        page.goto("about:blank")
        context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.goto(f"{url}course/index.html?from=mail#ex09_stochastic")
        page.wait_for_function("() => document.querySelector('.lesson img').naturalWidth")
        page.get_by_role("button", name="Run the example").first.click()
        page.get_by_text("[5. 6.] (2,)").wait_for()


def test_rebuilt_site_is_shown_at_once_and_then_offline(page, tmp_path):
    write_small_site(tmp_path, "first")
    with serve_directory(tmp_path) as url:
        install_site(page, url)
        earlier_tab = page.context.new_page()
        earlier_tab.goto(url)
        write_small_site(tmp_path, "second")
        page.reload()
        assert read_build_ids(page) == ("second", "second")
        page.evaluate(INSTALL_SCRIPT)
    page.reload()
    assert read_build_ids(page) == ("second", "second")
    assert read_build_ids(earlier_tab) == ("first", "first")


def test_incomplete_upload_does_not_replace_the_offline_site(page, tmp_path):
    write_small_site(tmp_path, "first")
    with serve_directory(tmp_path) as url:
        install_site(page, url)
        write_small_site(tmp_path, "second")
        (tmp_path / "grader-assets" / "second.txt").unlink()
        assert page.evaluate(INSTALL_SCRIPT) == "redundant"
    page.reload()
    assert read_build_ids(page) == ("first", "first")


def test_update_deletes_only_its_own_earlier_build(page, tmp_path):
    write_small_site(tmp_path, "first")
    write_small_site(tmp_path / "other", "other")
    with serve_directory(tmp_path) as url:
        install_site(page, url)
        install_site(page, f"{url}other/")
        write_small_site(tmp_path, "second")
        page.goto(url)
        page.evaluate(INSTALL_SCRIPT)
        page.goto(f"{url}other/")  # The update is activated when no tab uses the earlier worker.
        page.evaluate(WAIT_FOR_ACTIVATION_SCRIPT, url)
    page.reload()
    assert read_build_ids(page) == ("other", "other")
    page.goto(url)
    assert page.evaluate(LIST_CACHED_URLS_SCRIPT) == ["", "grader-assets/second.txt"]
