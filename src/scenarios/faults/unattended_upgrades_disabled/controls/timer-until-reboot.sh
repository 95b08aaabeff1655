# shellcheck shell=bash
rm "/etc/apt/apt.conf.d/$OVERRIDE"
systemctl enable --runtime --now apt-daily-upgrade.timer
