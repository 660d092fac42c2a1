"""The versions of the software that runs learner code, on which a grade can depend."""

import platform
from contextlib import suppress
from importlib import metadata


def get_environment(imports: tuple[str, ...] = ()) -> dict[str, str]:
    """Return the versions of Python, NumPy, matplotlib and the packages behind `imports`."""
    versions = {"python": platform.python_version()}
    distributions_by_module = metadata.packages_distributions() if imports else {}
    distribution_names = ["numpy", "matplotlib"]
    for module in imports:
        distribution_names += distributions_by_module.get(module, [])
    for name in distribution_names:
        with suppress(metadata.PackageNotFoundError):
            versions[name] = metadata.version(name)
    return versions


def describe_environment_change(previous: dict[str, str], current: dict[str, str]) -> str:
    """Return the versions that differ, such as "numpy 2.6.0 instead of 2.5.1"."""
    return ", ".join(
        f"{name} {version} instead of {previous[name]}"
        for name, version in current.items()
        if previous.get(name, version) != version
    )
