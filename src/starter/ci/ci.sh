#!/bin/sh
# Builds the bot, checks its protocol and its rules, and tests that it is no weaker than before.
#
#   sh ci.sh [COMMIT]
#
# Without COMMIT, uncommitted changes are tested against HEAD, and otherwise HEAD against its parent.
# The results go in ci-results. It exits with 0 only if every step passes.
set -eu
cd "$(dirname "$0")"

# A depth gives the same verdict on any machine. To test speed too, use LIMIT='--clock 1+0.01'.
limit=${LIMIT:---depth=3}
# The test passes a bot that is as strong as before, and fails one that is 30 nElo weaker.
# To ask for a gain, use SPRT=0,30. Closer bounds take more games.
sprt=${SPRT:--30,0}
# The share of the built-in suite's positions that the bot must get right. Raise it as the bot grows.
least=${SUITE_MIN:-40%}
engine="@RUN@"

build() {
  @BUILD@
}

work=$(mktemp -d)
finish() {
  rm -rf "$work"
  if [ -n "${GITHUB_STEP_SUMMARY:-}" ]; then
    for file in ci-results/*.md; do
      if [ -f "$file" ]; then cat "$file" >>"$GITHUB_STEP_SUMMARY"; fi
    done
  fi
}
trap finish EXIT
trap 'exit 130' INT TERM
rm -rf ci-results
mkdir ci-results
echo '*' >ci-results/.gitignore

if ! command -v gobeta >/dev/null; then
  : "${GOBETA_GIT:?is not set, and gobeta is not on the PATH. Set it to the URL of its repository}"
  cargo install --locked --git "$GOBETA_GIT" --root "$work" gobeta
  PATH=$work/bin:$PATH
fi

if [ $# -gt 0 ]; then
  base=$(git rev-parse --verify "$1^{commit}")
elif [ "$(git rev-parse --is-inside-work-tree)" != true ]; then
  exit 2
elif ! git diff --quiet HEAD -- . 2>/dev/null; then
  base=HEAD
elif git rev-parse --quiet --verify HEAD^ >/dev/null || [ "$(git rev-parse --is-shallow-repository)" = false ]; then
  base=HEAD^
else
  echo "This clone is too shallow to have the last commit. Fetch a depth of 2." >&2
  exit 2
fi

# Runs one of gobeta's commands, and keeps its verdict under a name.
step() {
  name=$1
  shift
  echo "== $name"
  gobeta "$@" --junit "ci-results/$name.xml" --markdown "ci-results/$name.md"
}

build
step 1-compliance compliance --for match --engine "$engine"
# These checks compare who is to move and who has won over whole games, which a wrong rule upsets.
step 2-rules compliance --only games,race,lap-limit,turn-limit --engine "$engine"
# shellcheck disable=SC2086 # The limit may be several words.
step 3-suite suite --engine "$engine" name=new $limit --min "$least"

if ! git cat-file -e "$base:./@SOURCE@" 2>/dev/null; then
  echo "No earlier commit has the bot, so there is nothing to test it against."
  exit 0
fi
mkdir "$work/old"
git archive --output "$work/old.tar" "$base" .
(cd "$work/old" && tar -xf ../old.tar && build)
# shellcheck disable=SC2086
step 4-match match --engine "$engine" name=new --engine "$engine" name=old "dir=$work/old" 'writes=*.pyc' \
  $limit --openings builtin "--sprt=$sprt" --games 10000 --fail-on-forfeit \
  --concurrency "${CONCURRENCY:-2}" --out ci-results/games || {
  status=$?
  echo "To see why: gobeta analyse ci-results/games --engine new --html why.html" >&2
  exit $status
}
