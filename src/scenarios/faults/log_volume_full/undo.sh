# shellcheck shell=bash
remove_unit "$SERVICE.service"
remove_volume "$MOUNT/$ARCHIVE"
remove_volume "$MOUNT"
wipefs --all --force --quiet "${DISKS[0]}" "${DISKS[1]}"
rm -rf "/usr/local/bin/$SERVICE" "/etc/$SERVICE.conf" "/etc/$SERVICE.d"
