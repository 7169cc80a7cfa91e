name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ['v*']

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y git ca-certificates curl bzip2 dpkg-dev file
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          generate-run-shell: false
      - run: .ci/run
      - run: cpack --config build/CPackConfig.cmake
      - run: cmake --build build --target wheel
      - uses: actions/upload-artifact@v4
        with:
          name: debian
          path: |
            build/cudamem-lint*.tar.gz
            build/cudamem-lint*.deb
            build/*.whl

  conda:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: packaging
          create-args: rattler-build
      - run: rattler-build build -r packaging/conda --output-dir "$RUNNER_TEMP/conda"
        shell: bash -el {0}
      - uses: actions/upload-artifact@v4
        with:
          name: conda
          path: ${{ runner.temp }}/conda/linux-64/*.conda

  vscode:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: npm install && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: vscode
          path: editors/vscode/*.vsix

  action:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        id: lint
        with:
          paths: examples
          fail-on: error
      - run: grep -q '"ruleId":.*bank-conflict' "$REPORT"
        env:
          REPORT: ${{ steps.lint.outputs.sarif-file }}

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [test, conda, vscode, action]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
