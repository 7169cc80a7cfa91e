# Builds and tests cudamem-lint on any Linux system, without root:
#   conda env create -f environment.yml && conda activate cudamem-lint
name: cudamem-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake >=3.25
  - ninja
  - gxx
  - clangdev 22.1.*
  - llvmdev 22.1.*
  - zlib
  - zstd
  - libxml2-devel
  # The headers that analysed code includes.
  - cuda-version >=12
  - cuda-cudart-dev
  - cuda-crt
  - cuda-cccl
  - libcurand-dev
  # For the tests.
  - gmock
  - lit
  - git
  - pip
  - wheel
