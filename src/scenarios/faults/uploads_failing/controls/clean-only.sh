# shellcheck shell=bash
find "$MOUNT/sessions" "$MOUNT/tmp" -ignore_readdir_race -type f -delete
