#!/bin/bash
# Usage: bootstrap.sh SUITE MODE DIRECTORY. Leaves root.tar and packages.txt in DIRECTORY.
# A tar, not a tree, because only a tar keeps its owners when the builder is not root.
set -euo pipefail
suite=$1 mode=$2
recipe=$(dirname "$(readlink -f "$0")")
cd "$3"

packages=(
  systemd systemd-sysv udev dbus systemd-timesyncd initramfs-tools zstd grub-pc util-linux-extra netbase
  openssh-server sudo ufw nftables iptables mdadm e2fsprogs unattended-upgrades qemu-guest-agent cron logrotate
  procps psmisc lsof iproute2 iputils-ping curl less nano vim-tiny jq git openssl netcat-openbsd kmod file
  tzdata ca-certificates apt-utils
)

# Hooks may run as a user who can read nothing of ours, so files travel by upload and download.
cp "$recipe/packages.sh" "$recipe/configure.sh" .
# shellcheck disable=SC2016 # mmdebstrap gives each hook the new root as $1.
mmdebstrap --mode="$mode" --variant=minbase --architectures=amd64 --include="${packages[*]}" \
  --aptopt='Acquire::Retries "3"' \
  --dpkgopt='force-unsafe-io' \
  --dpkgopt='path-exclude=/usr/share/man/*' \
  --dpkgopt='path-exclude=/usr/share/info/*' \
  --dpkgopt='path-exclude=/usr/share/locale/*' \
  --customize-hook='upload packages.sh /tmp/packages.sh' \
  --customize-hook='upload configure.sh /tmp/configure.sh' \
  --customize-hook='chroot "$1" env -u APT_CONFIG bash /tmp/packages.sh '"$suite" \
  --customize-hook='chroot "$1" bash /tmp/configure.sh' \
  --customize-hook='download /tmp/packages.txt packages.txt' \
  "$suite" root.tar
rm packages.sh configure.sh
