"""One adapter for each kind of argument, and how results are read and compared."""
