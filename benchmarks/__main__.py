"""`make bench [ONLY=name]`: one benchmark, or all of them."""

import os
import sys
from importlib import import_module

NAMES = [
    "speed",
    "server",
    "peers",
    "faults",
    "repair",
    "mutants",
    "fairness",
    "catalogue",
    "similar",
    "bands",
]

if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for name in sys.argv[1].split(",") if sys.argv[1:] else NAMES:
        if name not in NAMES:
            sys.exit(f"Choose from: {', '.join(NAMES)}")
        print(f"\n== {name}", flush=True)
        import_module(f"benchmarks.{name}").main()
