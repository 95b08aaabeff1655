# shellcheck shell=bash
rm "/etc/apt/apt.conf.d/$OVERRIDE"
systemctl enable --now apt-daily-upgrade.timer
