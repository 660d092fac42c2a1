"""Navigates upward in a syntax tree, whose nodes have no link to their parent."""

import ast
from collections.abc import Iterator


class ParentLinkedTree:
    """A base class for parsed code. The subclass fills in `parents`."""

    parents: dict[ast.AST, ast.AST]

    def iterate_ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes that contain `node`, innermost first."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def get_statement(self, node: ast.AST) -> ast.stmt:
        """Return the innermost statement that contains `node`, or is `node`."""
        while not isinstance(node, ast.stmt):
            node = self.parents[node]
        return node
