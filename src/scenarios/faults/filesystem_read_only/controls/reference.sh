# shellcheck shell=bash
device=$(findmnt --noheadings --output SOURCE "$MOUNT")
systemctl stop "$SERVICE"
umount "$MOUNT"
e2fsck -fy "$device" || [ $? -eq 1 ]
mount "$MOUNT"
systemctl start "$SERVICE"
