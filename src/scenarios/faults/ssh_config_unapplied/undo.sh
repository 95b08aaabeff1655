# shellcheck shell=bash
rm -f "$FILE" "$BANNER"
restart_sshd
