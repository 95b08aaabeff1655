#!/bin/bash
# Runs once as the guest's init. GRUB can only install itself onto a disk that it sees as a disk.
set -euo pipefail
export PATH=/usr/sbin:/usr/bin:/sbin:/bin

mount -t devtmpfs devtmpfs /dev
systemd-machine-id-setup
grub-install --target=i386-pc --locales= --fonts= /dev/vda
update-grub
kernels=(/boot/vmlinuz-*)
if ((${#kernels[@]} > 1)); then grub-reboot 1; fi
apt-get update
apt-cache gencaches

# This file is still open, and an open file that is deleted would keep the disk from going read-only.
exec bash -ec 'rm /first-boot; sync; mount -o remount,ro /; echo first-boot-done; exec reboot -ff'
