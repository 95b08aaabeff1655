# shellcheck shell=bash
rm "$FILE"
