# Copy to .github/workflows/allocmatch.yml. It expects allocmatch as a submodule in tools/allocmatch.
name: allocmatch
on: [push, pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12 # has libclang-22-dev
    steps:
      - run: apt-get update && apt-get install -y git cmake make g++
      - uses: actions/checkout@v5
        with:
          submodules: true
      - run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - uses: ./tools/allocmatch
        with:
          database: build
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('allocmatch.sarif') != '' }}
        with:
          sarif_file: allocmatch.sarif
          category: allocmatch
