# shellcheck shell=bash
git -C "$REPOSITORY" branch --delete --force "$BRANCH"
