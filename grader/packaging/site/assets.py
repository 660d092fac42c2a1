"""The files of a site whose paths have a hash of their content, so that they never change."""

from urllib.parse import quote

from grader.packaging.site.build_cache import compute_digest

ASSETS_DIRECTORY_NAME = "grader-assets"


class Assets:
    """Collects files. Each method returns the file's URL, relative to the page."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}  # By POSIX path, relative to the site's directory.

    def add_file(self, name: str, content: bytes) -> str:
        """Add a file whose URL ends with `name`, which a browser gives to a download of it."""
        return self.add_hashed_file(f"{compute_digest(content)}/{name}", content)

    def add_hashed_file(self, relative_path: str, content: bytes) -> str:
        """Add a file whose `relative_path` already has a hash of `content`."""
        path = f"{ASSETS_DIRECTORY_NAME}/{relative_path}"
        self.files[path] = content
        return quote(path)
