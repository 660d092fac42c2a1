#!/usr/bin/env bash
# Builds an environment beside the source. The system's python3, which Gradescope needs, stays.
set -euo pipefail
umask 022
root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")

install_packages() {
  if command -v apt-get >/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y libseccomp2 python3-venv
  else
    dnf install -y libseccomp python3
  fi
}

# Learner code runs as another user, who must be able to read this Python. So it is never one in
# root's home directory.
find_python() {
  for python in {/usr,/usr/local}/bin/python3.15 "$root"/python/*/bin/python3.15; do
    "$python" -c 'import ensurepip' 2>/dev/null && return
  done
  return 1
}

install_packages
if ! find_python; then
  python3 -m venv "$root/uv"
  "$root/uv/bin/pip" install --quiet uv
  "$root/uv/bin/uv" python install --no-bin --install-dir "$root/python" 3.15
  chmod -R a+rX "$root/python"
  find_python || { echo "Python 3.15 could not be installed." >&2; exit 1; }
fi

"$python" -m venv "$root/venv"
"$root/venv/bin/pip" install --quiet -r "$root/source/requirements.txt"
# Build the font list now, and not on every submission.
XDG_CACHE_HOME="$root/cache" MPLCONFIGDIR="$root/cache/grader-kit/matplotlib" \
  "$root/venv/bin/python" -c 'import matplotlib.font_manager'
"$root/venv/bin/python" -m compileall -q "$root/source/grader"
chmod 700 "$root/source"
cd "$root/source"
XDG_CACHE_HOME="$root/cache" \
  "$root/venv/bin/python" -c 'from grader.packaging import autograder; autograder.require_confinement()'
