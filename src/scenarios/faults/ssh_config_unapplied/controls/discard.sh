# shellcheck shell=bash
rm "$FILE"
systemctl reload ssh
