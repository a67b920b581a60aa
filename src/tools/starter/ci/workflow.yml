name: Test the bot

on: [push, pull_request]

permissions:
  contents: read

env:
  # Where gobeta is installed from, and which version. They are written here, and are not
  # variables of the repository, since a pull request from a fork is not given those.
  GOBETA_GIT: "@REPOSITORY@"
  GOBETA_TAG: "@TAG@"

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          # A push may have any number of commits.
          fetch-depth: 0
          persist-credentials: false
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/gobeta
          key: gobeta-ubuntu-24.04-${{ env.GOBETA_TAG }}-${{ env.GOBETA_GIT }}
      - name: Build gobeta, once for each version
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          : "${GOBETA_GIT:?is empty. Write the git URL of gobeta in .github/workflows/bot.yml}"
          cargo install --locked --git "$GOBETA_GIT" --tag "$GOBETA_TAG" --root ~/gobeta gobeta
      # It is saved now, so that a bot which fails its test does not lose it.
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/gobeta
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - run: echo "$HOME/gobeta/bin" >>"$GITHUB_PATH"
      - run: sh ci.sh
        env:
          # What was there before the pull request or the push. For a new branch it is all zeros.
          BEFORE: ${{ github.event.pull_request.base.sha || github.event.before }}
          DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
