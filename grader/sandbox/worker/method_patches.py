"""Applies a patch to a method of a loaded class, in place, so that subclasses see it too."""

from collections.abc import Callable
from contextlib import ExitStack
from types import CodeType
from typing import Any


def compile_members(
    owner: type, text: str, namespace: dict[str, Any], compile_text: Callable[[str], CodeType]
) -> dict[str, Any]:
    """Return, by name, the methods that the unindented `text` defines as if it were in `owner`."""
    body = "".join(f"\n    {line}" for line in text.split("\n"))
    module_code = compile_text(f"class {owner.__name__}:{body}")
    body_code = next(each for each in module_code.co_consts if isinstance(each, CodeType))
    members = dict(vars(owner))  # A decorator such as `@size.setter` reads the class's namespace.
    exec(body_code, namespace, members)
    if class_cell := members.get("__classcell__"):  # `super()` reads it.
        class_cell.cell_contents = owner
    return {
        name: member
        for name, member in members.items()
        if member is not vars(owner).get(name) and (callable(member) or hasattr(member, "__get__"))
    }


def set_member(owner: type, name: str, member: Any, exit_stack: ExitStack) -> None:
    """Set the attribute `name` of `owner`, until `exit_stack` is closed."""
    old_member = vars(owner).get(name)
    if name in vars(owner):
        exit_stack.callback(setattr, owner, name, old_member)
    else:
        exit_stack.callback(delattr, owner, name)
    if isinstance(old_member, property) and isinstance(member, property) and not member.fset:
        member = old_member.getter(member.fget)  # type: ignore[arg-type]
    setattr(owner, name, member)
    if hasattr(member, "__set_name__"):
        member.__set_name__(owner, name)
