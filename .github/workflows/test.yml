name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: Swatinem/rust-cache@v2
      - name: Install bubblewrap, and let it use user namespaces
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo fmt --check
      - run: cargo test --locked --features train --no-fail-fast
        env:
          GOBETA_SANDBOX: 1
      - run: .ci/wheel

  others:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-latest, macos-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --features train --no-fail-fast
