# shellcheck shell=bash
mkdir /var/roomy
cp -a "$MOUNT/records" /var/roomy/
mount --bind /var/roomy "$MOUNT"
