# shellcheck shell=bash
echo 'Unattended-Upgrade::Package-Blacklist { ".*"; };' >"/etc/apt/apt.conf.d/$OVERRIDE"
systemctl enable --no-reload --now apt-daily-upgrade.timer
