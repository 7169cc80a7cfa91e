package:
  name: cudamem-lint
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  script:
    - cmake -S . -B conda-build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX"
      -DCMAKE_PREFIX_PATH="$PREFIX" -DCUDAMEM_TESTS=OFF
    - cmake --build conda-build --parallel "$CPU_COUNT"
    - cmake --install conda-build --strip

requirements:
  build:
    - ${{ compiler('cxx') }}
    - cmake >=3.25
    - ninja
  host:
    - clangdev 22.1.*
    - llvmdev 22.1.*
    - libxml2-devel
    - zlib
    - zstd
  # LLVM is linked statically.
  ignore_run_exports:
    from_package: [clangdev, llvmdev, libxml2-devel]
  # The headers that analysed code includes.
  run:
    - cuda-cudart-dev
    - cuda-crt
    - cuda-cccl
    - libcurand-dev
    - gxx_impl_${{ target_platform }}

tests:
  - script:
      - cudamem-lint --fail-on=never "$PREFIX/share/doc/cudamem-lint/examples/transpose.cu" |
        grep bank-conflict

about:
  summary: Static analyzer for memory use in CUDA code
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
