name: Test the bot

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
          persist-credentials: false
      - run: sh ci.sh
        env:
          # A variable of this repository: the git URL that gobeta is installed from.
          GOBETA_GIT: ${{ vars.GOBETA_GIT }}
