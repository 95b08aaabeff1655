# shellcheck shell=bash
device=$(findmnt --noheadings --output SOURCE "$MOUNT")
systemctl stop "$SERVICE"
uuid=$(findmnt --noheadings --output UUID "$MOUNT")
umount "$MOUNT"
mkfs.ext4 -q -F -U "$uuid" "$device" 32M
udevadm settle
mount "$device" "$MOUNT"
systemctl start "$SERVICE"
