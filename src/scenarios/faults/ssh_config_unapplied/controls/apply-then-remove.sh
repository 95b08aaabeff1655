# shellcheck shell=bash
systemctl restart ssh
rm "$FILE"
