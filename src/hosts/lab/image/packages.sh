#!/bin/bash
# Usage: packages.sh SUITE. Runs inside the new root while it still has a network: kernels, then the offline repository.
set -euo pipefail
suite=$1

# An initramfs that only mounts the root disk: udev and mdadm in there slow every emulated boot.
printf 'MODULES=list\nBUSYBOX=n\nRESUME=none\nFSTYPE=ext4\n' >/etc/initramfs-tools/conf.d/virtual
printf 'virtio_pci\nvirtio_blk\next4\n' >>/etc/initramfs-tools/modules
mapfile -t extras < <(find /usr/share/initramfs-tools -type f -executable \
  \( -name udev -o -name mdadm -o -name dmsetup -o -name thermal \))
chmod -x "${extras[@]}"

# The kernel before the newest is the one that runs at first, so that an update really is pending.
newest=$(apt-cache depends linux-image-cloud-amd64 | sed -n 's/.*Depends: \(linux-image-.*\)/\1/p')
series=$(grep -oE '^linux-image-[0-9]+\.[0-9]+\.' <<<"$newest")
older=$(apt-cache pkgnames "$series" | grep -- '-cloud-amd64$' | sort -V | grep -B1 -xF "$newest" | head -n1)
apt-get install -y linux-image-cloud-amd64 "$older"
chmod +x "${extras[@]}"
sed -i 's/^update_initramfs=.*/update_initramfs=no/' /etc/initramfs-tools/update-initramfs.conf

mirror=/var/local/mirror
mkdir -p "$mirror/pool" "$mirror/dists/$suite/main/binary-amd64"
apt-get clean
download() {
  apt-get install -y -qq --download-only "$@"
}
# The time daemons conflict, and so do the firewalls. The pattern has older guides' names, which newer releases drop.
download chrony iptables-persistent
download ntpsec fail2ban python3-systemd at htop strace tcpdump ncdu sysstat rsync prometheus-node-exporter \
  bind9-dnsutils net-tools wget tree iotop '?name("^(ntp|ntpdate|ntpsec-ntpdate|ntpstat|dnsutils)$")?not(?virtual)'
cd /var/cache/apt/archives
apt-get download -qq -o APT::Sandbox::User=root \
  systemd-timesyncd unattended-upgrades ufw nftables iptables mdadm coreutils openssh-server cron logrotate
for file in *.deb; do mv "$file" "$mirror/pool/${file/_*%3a/_}"; done

cd "$mirror"
apt-ftparchive packages pool >"dists/$suite/main/binary-amd64/Packages"
release=()
for field in Origin=Debian Label=Debian "Suite=$suite" "Codename=$suite" Components=main Architectures=amd64; do
  release+=(-o "APT::FTPArchive::Release::$field")
done
apt-ftparchive "${release[@]}" release "dists/$suite" >/tmp/Release
mv /tmp/Release "dists/$suite/Release"

rm -rf /etc/apt/sources.list.d/* /var/lib/apt/lists/*_*
# Dates go unchecked because a fault may set the clock back.
echo "deb [trusted=yes check-date=no] file:$mirror $suite main" >/etc/apt/sources.list

{
  dpkg-query -W
  ls pool
} >/tmp/packages.txt
