# shellcheck shell=bash
find "$MOUNT" -type f -mtime +30 -delete
