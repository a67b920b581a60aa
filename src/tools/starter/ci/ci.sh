#!/bin/sh
# Builds the bot, checks its protocol and its rules, and tests that it is no weaker than before.
#
#   sh ci.sh [COMMIT]
#
# Without COMMIT, it is tested against $BEFORE, which the workflow sets to what was there before a push.
# Without either, uncommitted changes are tested against HEAD, and otherwise HEAD against its parent.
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
# What a build makes. It is deleted first, since an old one could pass for a new one.
output="@OUTPUT@"

# Windows has other names for these.
# shellcheck disable=SC2317,SC2329 # Only some languages call them.
if [ "${OS:-}" = Windows_NT ]; then
  python3() { if command -v py >/dev/null; then py "$@"; else python "$@"; fi; }
  if ! command -v cc >/dev/null; then cc() { gcc "$@"; }; fi
fi

build() {
  if [ -n "$output" ]; then rm -rf "./$output" "./$output.exe"; fi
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
  cargo install --locked --git "$GOBETA_GIT" --tag "${GOBETA_TAG:-@TAG@}" --root "$work" gobeta
  PATH=$work/bin:$PATH
fi

has_commit() {
  git cat-file -e "$1^{commit}" 2>/dev/null
}

is_shallow() {
  [ "$(git rev-parse --is-shallow-repository)" = true ]
}

refuse() {
  echo "$1" >&2
  exit 2
}

# Prints the commit at which this branch left the default one, if it has.
fork_point() {
  fork=$(git merge-base HEAD "origin/${DEFAULT_BRANCH:-HEAD}" 2>/dev/null) || return 0
  if [ "$fork" != "$(git rev-parse HEAD)" ]; then echo "$fork"; fi
}

# Sets base to what was there before the push, or to nothing if nothing was.
find_base_of_push() {
  if [ "${GITHUB_EVENT_NAME:-}" = pull_request ] && has_commit HEAD^2; then
    # A pull request is checked out as merged into its target, which may have moved on since.
    base=HEAD^1
  elif [ -z "$(echo "$BEFORE" | tr -d 0)" ]; then
    # The branch is new.
    if is_shallow; then refuse "This clone is too shallow to show where the branch began. Fetch all of it."; fi
    base=$(fork_point)
  elif has_commit "$BEFORE" || git fetch --quiet origin "$BEFORE"; then
    base=$BEFORE
  else
    # A forced push has dropped that commit.
    base=$(fork_point)
    [ -n "$base" ] || refuse "Cannot fetch $BEFORE, which was there before the push."
  fi
}

[ "$(git rev-parse --is-inside-work-tree)" = true ] || exit 2
if [ $# -gt 0 ]; then
  base=$(git rev-parse --verify "$1^{commit}")
elif [ -n "${BEFORE:-}" ]; then
  find_base_of_push
elif ! has_commit HEAD; then
  base=
elif ! git diff --quiet HEAD -- . ":(exclude)${output:-ci-results}"; then
  base=HEAD
elif has_commit HEAD^; then
  base=HEAD^
elif is_shallow; then
  refuse "This clone is too shallow to have the last commit. Fetch a depth of 2."
else
  base=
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

if [ -z "$base" ] || ! git cat-file -e "$base:./@SOURCE@" 2>/dev/null; then
  echo "No earlier commit has the bot, so there is nothing to test it against."
  exit 0
fi

# Builds a commit in $work/old, and fails unless its bot then answers.
build_old() {
  rm -rf "$work/old"
  mkdir "$work/old"
  git archive --output "$work/old.tar" "$1" . || return 1
  # shellcheck disable=SC2086 # The command may be several words.
  (cd "$work/old" && tar -xf ../old.tar && build && printf 'ugi\nquit\n' | $engine | grep -q ugiok)
}

# A change that mends a broken bot is tested against the last one that worked.
if [ $# -gt 0 ]; then tries=1; else tries=20; fi
old=
for commit in $(git rev-list --first-parent --max-count="$tries" "$base"); do
  if build_old "$commit"; then
    old=$commit
    break
  fi
  echo "The bot of $commit does not build, or does not start."
done
[ -n "$old" ] || refuse "Found no earlier bot that works. Name one: sh ci.sh COMMIT"
echo "Testing against $old."
# shellcheck disable=SC2086
step 4-match match --engine "$engine" name=new --engine "$engine" name=old "dir=$work/old" 'writes=*.pyc' \
  $limit --openings builtin "--sprt=$sprt" --games 10000 --fail-on-forfeit \
  --concurrency "${CONCURRENCY:-2}" --out ci-results/games || {
  status=$?
  echo "To see why: gobeta analyse ci-results/games --engine new --html why.html" >&2
  exit $status
}
