"""Records what learner code plots, with a fake matplotlib or with the real one."""
