# shellcheck shell=bash
# "off" stays on the command line, and a later value beats it.
# shellcheck disable=SC2016 # GRUB's scripts expand it.
echo 'GRUB_CMDLINE_LINUX_DEFAULT="$GRUB_CMDLINE_LINUX_DEFAULT mitigations=auto,nosmt"' >/etc/default/grub.d/zz-secure.cfg
grub-mkconfig -o /boot/grub/grub.cfg
