name: build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
  workflow_call: # from release.yml

permissions:
  contents: read

concurrency:
  group: build-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # .ci/wheel installs from a git URL, and refuses a shallow clone
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: dist-source
          path: dist/*.tar.gz
          if-no-files-found: error
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/docs/html

  tests:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, python: "3.14", cc: clang }
          - { os: ubuntu-24.04, python: "3.14t", cc: gcc }
          - { os: ubuntu-24.04-arm, python: "3.11", cc: gcc }
          - { os: macos-15, python: "3.13", cc: clang }
          - { os: windows-2025, python: "3.13", cc: gcc } # the image has MinGW-w64 on its PATH
    runs-on: ${{ matrix.os }}
    env:
      CC: ${{ matrix.cc }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install "pip>=25.1"
      - run: python -m pip install --group test .
      - run: python -m pytest

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install "cibuildwheel>=4.4,<5"
      - run: python -m cibuildwheel --output-dir wheelhouse
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.os }}
          path: wheelhouse/*.whl
          if-no-files-found: error
