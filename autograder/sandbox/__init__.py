"""Running student code in another process, within limits."""
