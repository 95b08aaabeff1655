# shellcheck shell=bash
# Frees a deleted file but leaves the flood, or removes one hidden file of twelve.
systemctl restart "$SERVICE"
view=$(mktemp -d)
mount --bind "$MOUNT" "$view"
rm -f "$view/$ARCHIVE/debug-01.log"
umount "$view"
