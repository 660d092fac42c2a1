import pytest

from grader.learner.session import load_workspace_key
from grader.packaging.handout import remove_solutions
from grader.sandbox.sandbox import Sandbox
from tests.browser.service_client import ServiceClient
from tests.helpers import ROOT


@pytest.fixture(scope="package")
def page_sandbox(answer_key):
    """A native sandbox that, like a browser's, has no real matplotlib to fall back to."""
    with Sandbox(answer_key.limits) as sandbox:
        sandbox.backend.is_native = False
        yield sandbox


@pytest.fixture
def service(answer_key, page_sandbox):
    """The service of a site with solutions."""
    return ServiceClient(answer_key, page_sandbox)


@pytest.fixture
def handout_service(answer_key, page_sandbox):
    return ServiceClient(remove_solutions(answer_key), page_sandbox)


@pytest.fixture(scope="package")
def examples_key():
    return load_workspace_key(ROOT / "examples")


@pytest.fixture(scope="package")
def examples_sandbox(examples_key):
    with Sandbox(examples_key.limits) as sandbox:
        yield sandbox
