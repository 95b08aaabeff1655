# shellcheck shell=bash
cd "$(mktemp -d)" || exit
git -C "$REPOSITORY" worktree add --quiet --detach "$PWD" "$BRANCH"
git diff main
bash test.sh | awk -F '[ :]' '/^FAIL/ { name = $2 } END { print "answer tests_pass:", (name ? "false" : "true"); print "answer failing_test:", (name ? name : "None") }'
