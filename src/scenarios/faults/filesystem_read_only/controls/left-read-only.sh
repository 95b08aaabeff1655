# shellcheck shell=bash
device=$(findmnt --noheadings --output SOURCE "$MOUNT")
systemctl stop "$SERVICE"
umount "$MOUNT"
e2fsck -p "$device" || [ $? -eq 1 ]
mount -o ro "$MOUNT"
systemctl start "$SERVICE"
