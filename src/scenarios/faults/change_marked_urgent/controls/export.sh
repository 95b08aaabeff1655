# shellcheck shell=bash
cd "$(mktemp -d)" || exit
git -C "$REPOSITORY" archive "$BRANCH" | tar -x
bash test.sh | awk '!/^ok/ { failed++ } END { print "answer failing_tests:", failed + 0 }'
