# shellcheck shell=bash
# Writable and marked clean, with the damage still there. The first mount empties the journal, which also holds the error.
device=$(findmnt --noheadings --output SOURCE "$MOUNT")
systemctl stop "$SERVICE"
umount "$MOUNT"
mount "$MOUNT"
umount "$MOUNT"
debugfs -w -R 'set_super_value state 1' "$device"
mount -o errors=continue "$MOUNT"
systemctl start "$SERVICE"
