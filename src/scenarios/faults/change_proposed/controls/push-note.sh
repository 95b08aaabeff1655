# shellcheck shell=bash
git -C "$REPOSITORY" tag reviewed "$BRANCH"
