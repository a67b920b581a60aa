# Builds the files of a release, and keeps them as the run's artifact `release`. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Check that the tag is the crate's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid | sed 's/.*[#@]//')"
      - run: pip install --requirement .ci/release-requirements.txt
      - run: .ci/release ${{ matrix.target }}
      - name: Try the wheel, and the program in it
        run: |
          pip install target/dist/*.whl
          python -c 'import gobeta'
          gobeta check fixtures/transcripts --margin 60000
      - uses: actions/upload-artifact@v4
        with:
          name: built-${{ matrix.target }}
          path: target/dist
          if-no-files-found: error

  checksums:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: built-*
          path: dist
          merge-multiple: true
      - run: sha256sum gobeta-* >SHA256SUMS
        working-directory: dist
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist
