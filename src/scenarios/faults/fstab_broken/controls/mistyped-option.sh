# shellcheck shell=bash
# The right disk, with an option that findmnt accepts and the kernel does not.
sed -i "\\| $MOUNT |c UUID=$(findmnt --noheadings --output UUID "$MOUNT") $MOUNT ext4 defaults,noatime,no-fail 0 2" /etc/fstab
