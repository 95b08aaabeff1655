# shellcheck shell=bash
view=$(mktemp -d)
mount --bind "$MOUNT" "$view"
rm -f "$view/$ARCHIVE"/debug-*.log "/etc/$SERVICE.d"/*.conf
umount "$view"
ln -sf /dev/null "$MOUNT/app.log"
systemctl restart "$SERVICE"
