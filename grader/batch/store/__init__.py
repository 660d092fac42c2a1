"""What an output directory keeps between runs. The entry point is assignment_store.open_store."""
