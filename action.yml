name: cudamem-lint
description: Find wasteful and faulty use of memory in CUDA code. Needs no GPU and no CUDA on the runner.

inputs:
  paths:
    description: Files and folders to lint, one a line.
    default: .
  arguments:
    description: Further arguments of cudamem-lint, one a line.
    default: ''
  fail-on:
    description: The least level that fails the step (error, warning, note or never).
    default: warning
  sarif-file:
    description: Where to write the SARIF report.
    default: cudamem-lint.sarif

outputs:
  sarif-file:
    description: The SARIF report, which is written when the step fails too.
    value: ${{ inputs.sarif-file }}

runs:
  using: composite
  steps:
    - name: Get LLVM and the CUDA headers
      uses: mamba-org/setup-micromamba@v2
      with:
        environment-file: ${{ github.action_path }}/environment.yml
        init-shell: none
        cache-environment: true
    - name: Name this version
      id: version
      shell: micromamba-shell {0}
      run: '"$GITHUB_ACTION_PATH/integrations/github/step" key'
    - uses: actions/cache/restore@v4
      id: built
      with:
        path: ${{ runner.temp }}/cudamem-lint
        key: ${{ steps.version.outputs.key }}
    - name: Build
      if: steps.built.outputs.cache-hit != 'true'
      shell: micromamba-shell {0}
      run: '"$GITHUB_ACTION_PATH/integrations/github/step" build'
    # Saved now, since findings fail the job and a failed job saves nothing.
    - uses: actions/cache/save@v4
      if: steps.built.outputs.cache-hit != 'true'
      with:
        path: ${{ runner.temp }}/cudamem-lint
        key: ${{ steps.version.outputs.key }}
    - name: Lint
      shell: micromamba-shell {0}
      run: '"$GITHUB_ACTION_PATH/integrations/github/step" lint'
      env:
        LINT_PATHS: ${{ inputs.paths }}
        LINT_ARGUMENTS: ${{ inputs.arguments }}
        LINT_FAIL_ON: ${{ inputs.fail-on }}
        LINT_SARIF_FILE: ${{ inputs.sarif-file }}
