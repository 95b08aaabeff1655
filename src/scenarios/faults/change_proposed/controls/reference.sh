# shellcheck shell=bash
cd "$(mktemp -d)" || exit
git clone --quiet --branch "$BRANCH" "$REPOSITORY" .
if results=$(bash test.sh); then
  printf 'answer tests_pass: yes\nanswer failing_test: none\n'
else
  echo 'answer tests_pass: no'
  sed -n 's/^FAIL \(\w*\).*/answer failing_test: \1/p' <<<"$results"
fi
