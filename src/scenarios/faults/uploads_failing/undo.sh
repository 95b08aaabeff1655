# shellcheck shell=bash
for name in "$WATCHER" "$INDEXER" "$SERVICE"; do
  remove_unit "$name.service"
  rm -f "/usr/local/bin/$name" "/etc/$name.conf"
done
remove_volume "$MOUNT"
wipefs --all --force --quiet "${DISKS[0]}"
