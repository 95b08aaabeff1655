# shellcheck shell=bash
chown www-data: "$MOUNT/index"
sed -i 's|^path = .*|path = /health|' "/etc/$WATCHER.conf"
find "$MOUNT" -ignore_readdir_race -type f -empty -delete
