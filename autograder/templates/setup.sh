#!/usr/bin/env bash
# Runs once, when Gradescope builds the image.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"

# The default image's Python lacks venv. Gradescope's own harness needs that Python left as it is.
if ! python3 -c 'import ensurepip, ctypes; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-venv libseccomp2
fi

# Outside source/, which student code cannot enter.
umask 022
python3 -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --quiet --disable-pip-version-check \
  -r "$root/source/requirements.txt" -c "$root/source/autograder/templates/constraints.txt"
"$root/venv/bin/python" -m compileall -q "$root/source"
