#!/usr/bin/env bash
# Checks hw2's handout on Windows Python, under Wine. Run it by hand, after `rlgrade release`:
#     bash tests/windows.sh dist/hw2_prediction-handout.zip SCRATCH_FOLDER
# It needs wine (tried with 8.0), binutils and micromamba, 2 GB, and a few minutes.
set -euo pipefail
course="$(cd "$(dirname "$0")/.." && pwd)"
handout="$(realpath "$1")"
mkdir -p "$2" && cd "$2"
top="$PWD" windows_top="Z:${PWD//\//\\}"

export WINEPREFIX="$top/wine" WINEDEBUG=-all LANG=C.UTF-8
export WINEDLLOVERRIDES='mscoree=;mshtml=;ucrtbase=n,b;winedbg.exe=d'
export WINEPATH="$windows_top\\python;$windows_top\\python\\Library\\bin"

if [ ! -d python ]; then
  micromamba create --quiet --yes --prefix "$top/python" --platform win-64 -c conda-forge python=3.12
  wineboot --init >/dev/null 2>&1
  wine winecfg -v win10
  # Wine lacks three things that Windows has: WMI's strings, CopyFile2 and ProcessPrng.
  rm python/DLLs/_wmi.pyd
  sed -i 's/hasattr(_winapi, "CopyFile2")/False/' python/Lib/shutil.py
  printf '%s\n' 'LIBRARY bcryptprimitives.dll' EXPORTS 'ProcessPrng = advapi32.SystemFunction036' >prng.def
  as -o empty.o /dev/null && objcopy -O pe-x86-64 empty.o empty.obj
  ld -m i386pep --shared -e 0 empty.obj prng.def -o wine/drive_c/windows/system32/bcryptprimitives.dll
fi

rm -rf "Zoë's work" && python3 -m zipfile -e "$handout" "Zoë's work" && cd "Zoë's work/hw2_prediction"
# Wheels are fetched out here, so that Wine needs no network. pip goes by this machine's markers.
grep -E "^[a-z]" autograder/templates/constraints.txt |
  "$course/.venv/bin/python" -c '
import sys
from packaging.requirements import Requirement
there = {"sys_platform": "win32", "python_full_version": "3.12.0"}
for one in map(Requirement, sys.stdin.read().splitlines()):
    if not one.marker or one.marker.evaluate(there):
        print(f"{one.name}{one.specifier}")' >"$top/pins.txt"
python3 -m pip download --quiet --dest "$top/wheels" --platform win_amd64 --python-version 3.12 \
  --only-binary=:all: -c "$top/pins.txt" -r requirements.txt colorama tzdata >/dev/null
export PIP_NO_INDEX=1 PIP_FIND_LINKS="$windows_top\\wheels" PIP_COMPILE=0
unset PIP_CERT SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE

expect() { # a command for cmd, then each text that its output must hold
  local output
  output="$(wine cmd /c "$1" </dev/null 2>&1 | tr -s ' \r\n' ' ' || true)"
  for text in "${@:2}"; do
    [[ "$output" == *"$text"* ]] || { echo "FAIL  $1: no '$text' in: $output"; exit 1; }
  done
  echo "pass  $1: ${*:2}"
}
work=assignments/hw2_prediction/prediction.py
with_td0() { # the solution, with another body for td0
  { cat "$course/solutions/hw2_prediction/prediction.py"; printf 'def td0(*a, **k):\n    %s\n' "$1"; } >$work
}

expect '.\make grade' 'not started 0/90' '.\make grade ONLY=discounted_returns'
cp "$course/solutions/hw2_prediction/prediction.py" $work
printf 'while True:\n    pass\n' >>$work
expect '.\make grade' '90/90' 'ran too long' '.\make submit'
expect '.\make submit' '90/90' 'upload hw2_prediction-submission.zip'
expect '.\make figures ONLY=driving_home' 'wrote'
expect '.venv\Scripts\pytest -q -k td0' ' passed'
expect '.venv\Scripts\rlgrade grade --only td0' '12/12'
sed -i 's/step.reward + gamma \* future/step.reward - gamma * future/' $work
expect '.\make grade ONLY=td0' '9/12' 'A small change at this line'
with_td0 'while True: pass'
expect '.\make grade' '78/90' 'in td0 while True: pass It was still'
with_td0 'import faulthandler; faulthandler._sigsegv()'
expect '.\make grade' '78/90' 'crashed Python itself'
with_td0 'hoard = [bytearray(b"x") * 10**8 for _ in range(7)]; __import__("threading").Event().wait()'
expect '.\make grade' '78/90' 'ran out of memory'
