# shellcheck shell=bash
echo 'APT::Periodic { Enable "1"; Update-Package-Lists "always"; Unattended-Upgrade "12h"; };' >/etc/apt/apt.conf.d/zz-updates
systemctl reenable --no-reload apt-daily-upgrade.timer
systemctl restart apt-daily-upgrade.timer
