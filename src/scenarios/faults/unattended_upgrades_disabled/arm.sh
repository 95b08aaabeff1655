# shellcheck shell=bash
put override "/etc/apt/apt.conf.d/$OVERRIDE"
systemctl disable --now apt-daily-upgrade.timer
