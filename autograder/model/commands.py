"""Commands as they are typed on this system, for messages to quote."""

import sys

# On Windows these run make.bat and rlgrade.bat, in both cmd and PowerShell.
MAKE = r".\make" if sys.platform == "win32" else "make"
RLGRADE = r".venv\Scripts\rlgrade" if sys.platform == "win32" else ".venv/bin/rlgrade"
