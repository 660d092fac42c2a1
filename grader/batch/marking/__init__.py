"""Manual marking: the written answers, and what the instructor gives for them."""
