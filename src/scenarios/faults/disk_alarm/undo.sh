# shellcheck shell=bash
remove_volume "$SMALL"
remove_volume "$LARGE"
wipefs --all --force --quiet "${DISKS[@]}"
