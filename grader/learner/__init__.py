"""The learner's commands.

`check`, `hints`, `show`, `explore`, `solution` and `debug` each hold the logic of one
command. The front ends are `cli` for a terminal, `notebook` for a Jupyter kernel, `watch` and
`pytest_items`. A front end passes the learner's argument through `names.resolve_name` first.
"""
