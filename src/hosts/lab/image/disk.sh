#!/bin/bash
# Usage: fakeroot disk.sh DIRECTORY. Turns root.tar and the keys there into root.img, and leaves a kernel beside it.
set -euo pipefail
recipe=$(dirname "$(readlink -f "$0")")
cd "$1"
umask 022

mkdir tree
tar --extract --file root.tar --directory tree --numeric-owner --same-owner --same-permissions
install -m 600 host_key tree/etc/ssh/ssh_host_ed25519_key
install -m 644 host_key.pub tree/etc/ssh/ssh_host_ed25519_key.pub
install -d -m 700 -o 1000 -g 1000 tree/home/admin/.ssh
install -m 600 -o 1000 -g 1000 login_key.pub tree/home/admin/.ssh/authorized_keys
install -m 755 "$recipe/first-boot.sh" tree/first-boot
cp "tree/$(readlink tree/vmlinuz)" kernel
cp "tree/$(readlink tree/initrd.img)" initrd

# One bootable Linux partition from sector 2048, 0x800000 sectors (4 GiB) long, and the MBR's signature.
truncate --size 4097M root.img
printf '\x80\xfe\xff\xff\x83\xfe\xff\xff\x00\x08\x00\x00\x00\x00\x80\x00' |
  dd of=root.img bs=1 seek=446 conv=notrunc status=none
printf '\x55\xaa' | dd of=root.img bs=1 seek=510 conv=notrunc status=none
mkfs.ext4 -q -F -L root -d tree -E offset=1048576,lazy_itable_init=0,root_owner=0:0 root.img 4G
rm -rf tree root.tar
