#!/bin/bash
# Runs inside the new root and makes it an ordinary small server that stays quick under emulation.
set -euo pipefail

put() {
  mkdir -p "$(dirname "$1")"
  cat >"$1"
}

echo web-01 >/etc/hostname
printf '127.0.0.1 localhost\n127.0.1.1 web-01\n::1 localhost ip6-localhost ip6-loopback\n' >/etc/hosts
echo '/dev/vda1 / ext4 errors=remount-ro 0 0' >/etc/fstab
echo 'LANG=C.UTF-8' >/etc/default/locale
printf 'HOMEHOST <system>\nMAILADDR root\n' >/etc/mdadm/mdadm.conf
printf 'nf_tables\nveth\n' >/etc/modules-load.d/network.conf

# The emulator translates a program anew for each address that it is loaded at, which triples the cost of a process.
echo 'kernel.randomize_va_space = 0' >/usr/lib/sysctl.d/60-virtual.conf

# These addresses and their twins in network.ts must agree. There is no default route.
ln -s /dev/null /etc/systemd/network/99-default.link
for index in 0 1; do
  put "/etc/systemd/network/10-eth$index.network" <<END
[Match]
MACAddress=52:54:00:12:34:0$index

[Network]
Address=10.0.$((index + 2)).15/24
LinkLocalAddressing=no
IPv6AcceptRA=no
END
done
rm -f /etc/resolv.conf
echo 'nameserver 10.0.3.2' >/etc/resolv.conf

useradd --create-home --shell /bin/bash --groups sudo,adm admin
passwd --lock root
printf 'Defaults:admin !pam_session, !log_allowed\nadmin ALL=(ALL:ALL) NOPASSWD: ALL\n' >/etc/sudoers.d/admin
chmod 440 /etc/sudoers.d/admin
sed -i '/pam_motd\|pam_mail/d; s/ user_readenv=1//' /etc/pam.d/sshd
rm -f /etc/ssh/ssh_host_* /etc/update-motd.d/*

put /etc/default/grub <<'END'
# Run update-grub after changing this file or one in /etc/default/grub.d.
GRUB_DEFAULT=0
GRUB_TIMEOUT=0
GRUB_DISTRIBUTOR=Debian
GRUB_CMDLINE_LINUX_DEFAULT="quiet"
GRUB_CMDLINE_LINUX="console=ttyS0"
GRUB_TERMINAL=console
GRUB_DISABLE_LINUX_UUID=true
GRUB_DISABLE_SUBMENU=true
GRUB_DISABLE_RECOVERY=true
END
mkdir -p /etc/default/grub.d
find /etc/grub.d -type f ! -name 00_header ! -name 10_linux ! -name 40_custom -exec chmod -x {} +

put /etc/apt/apt.conf.d/20auto-upgrades <<'END'
APT::Periodic::Update-Package-Lists "1";
APT::Periodic::Unattended-Upgrade "1";
END
put /etc/apt/apt.conf.d/10lean <<'END'
APT::Install-Recommends "false";
Acquire::Languages "none";
Dpkg::Use-Pty "false";
END
rm -f /etc/apt/apt.conf.d/{70debconf,99mmdebstrap}
mv /etc/dpkg/dpkg.cfg.d/{99mmdebstrap,lean}

# A restored guest's calendar jumps by days, which would fire every calendar timer at once. Its uptime does not jump.
units=/usr/lib/systemd/system
for timer in "$units"/*.timer; do
  put "$timer.d/schedule.conf" <<'END'
[Timer]
OnCalendar=
OnActiveSec=1d
OnUnitActiveSec=1d
Persistent=false
END
done
# The stock service is a Python process that only waits for shutdown. The timers do the upgrading.
put "$units/unattended-upgrades.service.d/lean.conf" <<'END'
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=
ExecStart=/bin/true
END
put "$units/qemu-guest-agent.service.d/quiet.conf" <<'END'
[Service]
LogLevelMax=warning
OOMScoreAdjust=-900
END

systemctl enable systemd-networkd systemd-timesyncd
systemctl disable nftables systemd-networkd-wait-online e2scrub_reap
systemctl mask getty@tty1 serial-getty@ttyS0 getty-static

# Each of these costs an emulated boot up to a second, for hardware or features that the guest does not use.
systemctl mask {dev-{hugepages,mqueue},sys-kernel-{config,debug,tracing},sys-fs-fuse-connections}.mount \
  modprobe@{configfs,drm,efi_pstore,fuse}.service systemd-{binfmt,pstore}.service proc-sys-fs-binfmt_misc.automount
printf 'blacklist %s\n' kvm_amd kvm_intel ata_piix ata_generic evdev serio_raw qemu_fw_cfg | put /etc/modprobe.d/virtual.conf
# Generators also run at every daemon-reload.
mkdir -p /etc/systemd/system-generators
for generator in cryptsetup getty gpt-auto hibernate-resume integritysetup run system-update veritysetup; do
  ln -s /dev/null "/etc/systemd/system-generators/systemd-$generator-generator"
done

ln -s "$units/multi-user.target" /etc/systemd/system/default.target

# The logs of the build name the machine that made it.
find /var/log -type f -exec truncate --size 0 {} +
