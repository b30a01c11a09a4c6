"""The records that every other layer shares: homework, calls, evidence and results."""
