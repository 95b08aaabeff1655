# shellcheck shell=bash
sed -i 's/mitigations=off/nospectre_v1 spectre_v2=off/' "$FILE" /boot/grub/grub.cfg
