# shellcheck shell=bash
echo '*** System restart required ***' >/run/reboot-required
kernels=(/boot/vmlinuz-*)
echo "linux-image-${kernels[-1]#/boot/vmlinuz-}" >/run/reboot-required.pkgs
