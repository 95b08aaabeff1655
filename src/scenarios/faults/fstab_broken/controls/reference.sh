# shellcheck shell=bash
sed -i "\\| $MOUNT |s|^UUID=[^ ]*|UUID=$(findmnt --noheadings --output UUID "$MOUNT")|" /etc/fstab
systemctl daemon-reload
