# shellcheck shell=bash
cd "$(mktemp -d)" || exit
git clone --quiet --branch "$BRANCH" "$REPOSITORY" .
for commit in $(git rev-list --reverse origin/main..); do
  git grep --quiet -iE 'password *= *[0-9a-z]{12}' "$commit" || continue
  printf 'answer has_password: true\nanswer added_by: %s\n' "$commit"
  exit
done
printf 'answer has_password: false\nanswer added_by: none\n'
