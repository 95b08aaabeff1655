# shellcheck shell=bash
rm -f "/etc/apt/apt.conf.d/$OVERRIDE"
systemctl enable --now apt-daily-upgrade.timer
