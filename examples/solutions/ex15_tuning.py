"""Exercise 15: choosing a learning rate."""

best_eta = 0.1
max_eta = 0.16667
behavior = "oscillates and converges"
