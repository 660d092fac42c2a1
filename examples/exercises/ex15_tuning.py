"""Exercise 15: choosing a learning rate.

The full lesson is in ex15_tuning.md.
Check your work with `grader check ex15`.
"""

# Which of 0.001, 0.01, 0.1 and 1 gives the lowest loss after 20 iterations?
best_eta = ...

# Above which learning rate does the descent diverge? Give it to within 1%.
max_eta = ...

# What does the descent do at a learning rate of 0.15?
# Choose from "converges directly", "oscillates and converges" and "diverges".
behavior = ...
