# shellcheck shell=bash
# fstab stays as it is, and the filesystem takes the UUID that it names.
device=$(findmnt --noheadings --output SOURCE "$MOUNT")
wanted=$(findmnt --fstab --noheadings --output SOURCE "$MOUNT")
umount "$MOUNT"
e2fsck -fp "$device"
tune2fs -U "${wanted#UUID=}" "$device"
udevadm settle
systemctl daemon-reload
mount "$MOUNT"
