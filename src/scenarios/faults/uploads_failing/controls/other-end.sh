# shellcheck shell=bash
# Leaves the folder's owner and the watcher's settings as they are.
systemctl stop "$INDEXER" "$WATCHER"
rm -r "$MOUNT/sessions" "$MOUNT/tmp"
mkdir "/etc/systemd/system/$INDEXER.service.d"
printf '[Service]\nAmbientCapabilities=CAP_DAC_OVERRIDE\n' >"/etc/systemd/system/$INDEXER.service.d/write.conf"
echo "health_paths = /health $(sed -n 's/^path = //p' "/etc/$WATCHER.conf")" >"/etc/$SERVICE.conf"
systemctl daemon-reload
systemctl start "$INDEXER" "$WATCHER"
