# shellcheck shell=bash
remove_volume "$MOUNT"
wipefs --all --force --quiet "${DISKS[0]}"
