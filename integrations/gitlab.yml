# Add to .gitlab-ci.yml. It expects allocmatch as a submodule in tools/allocmatch.
allocmatch:
  image: debian:12 # has libclang-22-dev
  variables:
    GIT_SUBMODULE_STRATEGY: normal
  before_script:
    - tools/allocmatch/scripts/build -DBUILD_TESTING=OFF
  script:
    - cmake -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    - tools/allocmatch/build/allocmatch check -p build --report gitlab=gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
