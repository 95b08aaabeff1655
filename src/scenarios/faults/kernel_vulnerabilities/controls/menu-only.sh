# shellcheck shell=bash
sed -i 's/ mitigations=off//' /boot/grub/grub.cfg
