#!/bin/sh
# Runs the probes of this cudamem-lint bundle on the first visible GPU and writes
# results.txt beside this file. It needs the CUDA toolkit and nothing else.
#
#   sh run.sh            run the probes
#   sh run.sh sm_90      only compile them for that target, without a GPU
#
# Then give this folder, or results.txt, to `cudamem-lint --verify-results`.
set -eu
bundle=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

give_up() {
  echo "unavailable reason=\"$1\"" >"$bundle/results.txt"
  echo "cudamem-lint: $1" >&2
  exit 1
}

rm -f "$bundle/results.txt"
search=${CUDA_PATH:+$CUDA_PATH/bin:}${CUDA_HOME:+$CUDA_HOME/bin:}$PATH:/usr/local/cuda/bin
nvcc=$(PATH=$search && command -v nvcc) || give_up "nvcc is not installed"

# nvcc passes paths through a shell, so it only ever sees names of ours.
ln -s "$bundle/runtime-verify" "$work"
probes=$bundle/runtime-verify/probes
cat "$probes"/common/*.cpp "$probes"/runner/*.cpp >"$work/runner.cpp"
cat "$probes"/common/*.cpp "$probes"/observer/*.cpp >"$work/observer.cpp"
(cd "$work" && "$nvcc" -std=c++17 -w -cudart none -I. runner.cpp -o runner -ldl -lpthread) ||
  give_up "nvcc cannot build a program here: it needs a C++17 host compiler"
"$work/runner" "$bundle" "$work" "$nvcc" "$@"
