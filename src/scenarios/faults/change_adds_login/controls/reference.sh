# shellcheck shell=bash
hash=$(git -C "$REPOSITORY" log --format=%h -G'^password = [^$]' "main..$BRANCH" | tail -n 1)
echo "answer added_by: ${hash:-none}"
if [[ $hash ]]; then echo 'answer has_password: yes'; else echo 'answer has_password: no'; fi
