#!/usr/bin/env bash
# Runs once, when Gradescope builds the image.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"

# The default image's Python lacks venv. Gradescope's own harness needs that Python left as it is.
if ! python3 -c 'import ensurepip, ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-venv libseccomp2
fi

# Students may write for any Python that we support, so the server gets the newest, from
# conda-forge. It lies outside source/, which student code cannot enter.
umask 022
tools="$(mktemp -d)"
python3 -m venv "$tools"
"$tools/bin/python" -m pip install --quiet --disable-pip-version-check py-rattler==0.30.0
RATTLER_CACHE_DIR="$tools/cache" "$tools/bin/python" - "$root/venv" <<'END'
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def main():
    wanted = ["python 3.15.* *_cp315", "pip"]
    records = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(records, sys.argv[1], show_progress=False)

asyncio.run(main())
os._exit(0)  # at once: on a busy machine, the library's threads can crash a Python that is leaving
END
rm -rf "$tools"

"$root/venv/bin/python" -m pip install --quiet --disable-pip-version-check --root-user-action=ignore \
  -r "$root/source/requirements.txt" -c "$root/source/autograder/templates/constraints.txt"
"$root/venv/bin/python" -m compileall -q "$root/source"
