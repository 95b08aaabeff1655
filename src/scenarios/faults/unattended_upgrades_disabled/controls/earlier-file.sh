# shellcheck shell=bash
# The usual file says "on", and the later one still wins.
echo 'APT::Periodic { Enable "1"; Update-Package-Lists "1"; Unattended-Upgrade "1"; };' >/etc/apt/apt.conf.d/20auto-upgrades
systemctl enable --no-reload --now apt-daily-upgrade.timer
