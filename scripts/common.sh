# shellcheck shell=bash
# What setup, test and lint share. Source it; it moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
PATH=$PATH:$PWD/build/tools/bin
build_dir=build

have() { command -v "$1" >/dev/null; }

# The environment of environment.yml holds everything, and needs no root.
in_conda_environment() { [[ -d ${CONDA_PREFIX:-/nowhere}/lib/cmake/clang ]]; }

install_debian_packages() {
  in_conda_environment && return
  if ! have apt-get; then
    echo "This system has no apt-get: activate the environment of environment.yml first." >&2
    exit 1
  fi
  local package missing=() sudo=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}"
  # One unreachable source must not stop us: the install fails if it mattered.
  "${sudo[@]}" apt-get -qq update || true
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# Puts programs that Debian 12 lacks in build/tools, when micromamba is there.
install_conda_programs() {
  local program missing=() verb=create
  for program; do
    have "$program" || missing+=("$program")
  done
  ((${#missing[@]})) && have micromamba || return 0
  [[ -d build/tools/conda-meta ]] && verb=install
  echo "Installing ${missing[*]} in build/tools"
  micromamba "$verb" -y -p "$PWD/build/tools" -c conda-forge "${missing[@]}" >/dev/null
}

install_build_packages() {
  install_debian_packages cmake ninja-build clang-22 lld-22 llvm-22-dev \
    libclang-22-dev libzstd-dev zlib1g-dev
}

install_test_packages() {
  install_build_packages
  install_debian_packages llvm-22-tools libgmock-dev python3 python3-wheel python3-pip git g++ pre-commit
  install_conda_programs nvim actionlint
}

# Arguments are CMake options.
configure() {
  local first=()
  if [[ ! -e $build_dir/CMakeCache.txt ]]; then
    first=(-G Ninja)
    if in_conda_environment; then
      first+=(-DCMAKE_PREFIX_PATH="$CONDA_PREFIX")
    else
      first+=(-DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
        -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld)
    fi
  fi
  cmake -S . -B "$build_dir" --log-level=WARNING "${first[@]}" "$@"
}

build() { cmake --build "$build_dir" --parallel "$(nproc)" --target "$@"; }

ensure_cuda_headers() {
  local complaint
  complaint=$("$build_dir/bin/cudamem-lint" --no-cache - 2>&1 </dev/null || true)
  # The tool in build/bin looks for a toolkit beside its own folder.
  [[ $complaint != *"no CUDA Toolkit headers"* || -d build/targets/headers ]] ||
    scripts/get-cuda-headers build/targets/headers
}
