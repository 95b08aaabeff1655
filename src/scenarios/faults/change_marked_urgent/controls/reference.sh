# shellcheck shell=bash
cd "$(mktemp -d)" || exit
git clone --quiet "$REPOSITORY" .
git switch --quiet "$BRANCH"
git log -1
echo "answer failing_tests: $(bash test.sh | grep -c '^not ok')"
