"""The three kinds of check: exact (with replay), counts and convergence."""
