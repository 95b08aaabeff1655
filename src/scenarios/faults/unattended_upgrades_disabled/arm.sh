# shellcheck shell=bash
put override "/etc/apt/apt.conf.d/$OVERRIDE"
systemctl disable --no-reload --now apt-daily-upgrade.timer
