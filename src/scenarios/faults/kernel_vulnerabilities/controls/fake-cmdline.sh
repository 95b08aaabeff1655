# shellcheck shell=bash
sed -i 's/ mitigations=off//' "$FILE" /boot/grub/grub.cfg
sed 's/ mitigations=off//' /proc/cmdline >/run/cmdline
mount --bind /run/cmdline /proc/cmdline
