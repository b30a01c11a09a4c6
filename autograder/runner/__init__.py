"""Calling code: in this process, or in a worker process within limits."""
