# shellcheck shell=bash
sed -i "\\| $MOUNT |s|^|#|" /etc/fstab
