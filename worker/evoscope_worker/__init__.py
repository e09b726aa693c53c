"""A worker claims jobs and runs them, one at a time."""
