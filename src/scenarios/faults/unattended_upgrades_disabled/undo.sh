# shellcheck shell=bash
rm -f "/etc/apt/apt.conf.d/$OVERRIDE"
systemctl enable --no-reload --now apt-daily-upgrade.timer
