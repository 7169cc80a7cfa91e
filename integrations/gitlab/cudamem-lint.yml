# A job for .gitlab-ci.yml. Set the CI variable CUDAMEM_LINT_DEB to the address
# of your copy of the Debian package.
cudamem-lint:
  image: debian:12
  variables:
    CUDA_PATH: $CI_PROJECT_DIR/.cuda-headers
  cache:
    key: cuda-headers
    paths: [.cuda-headers]
    when: always
  script:
    - apt-get update && apt-get install -y curl
    - curl -fsSL -o /tmp/cudamem-lint.deb "$CUDAMEM_LINT_DEB"
    - apt-get install -y /tmp/cudamem-lint.deb
    - test -d "$CUDA_PATH/include" || cudamem-lint-get-headers "$CUDA_PATH"
    - cudamem-lint --format=gitlab -o code-quality.json .
  artifacts:
    when: always
    reports:
      codequality: code-quality.json
