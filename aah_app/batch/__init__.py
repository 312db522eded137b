"""Many sessions, unattended: running a grid, grading, and rerunning with reused help."""
