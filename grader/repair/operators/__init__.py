"""The repair operators. Each proposes the edits that would undo one kind of mistake.

Every module here is imported when the first search runs, so a new operator needs only a new file:

    import ast

    from grader.repair.context import RepairContext
    from grader.repair.edits import Edits, wrap_node
    from grader.repair.fragment import SourceFragment
    from grader.repair.registry import register_operator


    @register_operator(ast.Return, mistake_id="missing-part", cost=2.5)
    def sort_result(node: ast.Return, fragment: SourceFragment, context: RepairContext) -> Edits:
        '''`return values` -> `return sorted(values)`'''
        if node.value:
            edit = wrap_node(fragment, node.value, "sorted({})")
            yield edit.with_finding("{} is not sorted", node.value)

The function is called on each node of the given types. For other targets, such as the positions
between statements, pass a `selector` from `grader.repair.targets` instead. `grader.repair.edits`
builds the edits, and `mistake_id` names the feedback in diagnosis/patch_messages.toml.

Every edit needs a finding: the clause after "In FUNCTION, " that says what is wrong. Each `{}` in
its template quotes a subject, which is a node, a byte range or the name of a variable.

- Say what the learner's code does or lacks, in lowercase and without a final period.
- Name the missing operation if that helps, but never show replacement code. Only the correction
  of an undefined name may be suggested.
- It is shown only for a verified patch, so it may state what that proves. It must be true for
  every input on which the operator fires.
- Pass the learner's text as a subject and never in the template, because it may contain braces.
  For the same reason, `wrap_node` takes none before its `{}`: use `prepend_text`.
- If the wording depends on the situation, choose it in `grader.repair.wording`.

The search tries the cheapest edits first, and only a limited number. Costs run from about 1, for a
common mistake, to about 3. CERTAIN_COST, from `grader.repair.fragment`, is for code that is a
mistake whatever the exercise is, such as `a.sort` without parentheses. If the cost varies, register
the operator with `cost=COST_PER_EDIT` and give each edit a `cost`.

The tests require an example of each operator, with its finding, in a module of
tests/repair/operators/examples/. Code that the operator must skip goes in COUNTEREXAMPLES, in
tests/repair/operators/test_counterexamples.py.
"""
