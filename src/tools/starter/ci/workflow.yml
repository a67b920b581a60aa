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
          # A push may have any number of commits.
          fetch-depth: 0
          persist-credentials: false
      - run: sh ci.sh
        env:
          # A variable of this repository: the git URL that gobeta is installed from.
          GOBETA_GIT: ${{ vars.GOBETA_GIT }}
          # What was there before the pull request or the push. For a new branch it is all zeros.
          BEFORE: ${{ github.event.pull_request.base.sha || github.event.before }}
          DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
