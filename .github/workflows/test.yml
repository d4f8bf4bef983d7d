# Runs the tests of the command line, the library and the Python package on three systems.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: cargo test --locked
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m pip install --requirement python/requirements.txt ./python
      - run: pytest --quiet --import-mode importlib tests
        working-directory: python
