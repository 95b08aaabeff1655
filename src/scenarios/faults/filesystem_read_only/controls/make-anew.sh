# shellcheck shell=bash
# No fsck: the records are copied out, and back onto a new filesystem with another UUID.
device=$(findmnt --noheadings --output SOURCE "$MOUNT")
systemctl stop "$SERVICE"
cp -a "$MOUNT/records" /var/tmp/records
umount "$MOUNT"
mkfs.ext4 -q -F "$device" 32M
sed -i "\\| $MOUNT |s|^UUID=[^ ]*|UUID=$(blkid --probe --output value --match-tag UUID "$device")|" /etc/fstab
systemctl daemon-reload
udevadm settle
mount "$MOUNT"
mv /var/tmp/records "$MOUNT/"
mkdir "$MOUNT/incoming"
systemctl start "$SERVICE"
