"""Cut a page into nodes, and find every problem that shows without running it."""
