# shellcheck shell=bash
absent "$SMALL" "$LARGE"
