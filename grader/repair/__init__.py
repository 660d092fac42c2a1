"""Finds the faulty line, by trying small edits of the learner's code until one passes every check.

`candidates` applies the `operators` to a `variant` of the function, and sorts the edits by cost.
`best_first` tries them, with `screening` to run them and `fitness` to rate them. `search` returns a
`patch`. The code is parsed here, and run only in the sandbox.
"""
