# shellcheck shell=bash
printf '%s\n' "$MARK" >"$OURS/mark" && sync
