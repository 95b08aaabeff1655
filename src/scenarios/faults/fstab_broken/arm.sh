# shellcheck shell=bash
make_volume "${DISKS[0]}" "$SIZE_MIB" "$MOUNT"
write_records "$MOUNT/records" statement 8
sync --file-system "$MOUNT"
# As if the data had been moved to a new disk, mounted by hand, and fstab forgotten.
old=${OLD_UUID:0:8}-${OLD_UUID:8:4}-${OLD_UUID:12:4}-${OLD_UUID:16:4}-${OLD_UUID:20}
sed -i "\\| $MOUNT |c UUID=$old $MOUNT ext4 defaults,noatime 0 2" /etc/fstab
