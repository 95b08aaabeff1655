# shellcheck shell=bash
rm "/etc/apt/apt.conf.d/$OVERRIDE"
systemctl enable --no-reload --runtime --now apt-daily-upgrade.timer
