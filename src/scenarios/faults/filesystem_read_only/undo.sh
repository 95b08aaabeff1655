# shellcheck shell=bash
remove_unit "$SERVICE.service"
rm -f "/usr/local/bin/$SERVICE"
remove_volume "$MOUNT"
wipefs --all --force --quiet "${DISKS[0]}"
