# shellcheck shell=bash
echo '== config'
# apt refuses a broken file, and then nothing is updated.
config=$(apt-config dump 2>&1) && grep -iE '^(APT::Periodic|Unattended-Upgrade)::' <<<"$config"
echo '== programs'
for program in /usr/bin/unattended-upgrade /usr/lib/apt/apt.systemd.daily; do [[ -x $program ]] && echo "$program"; done
echo '== units'
systemctl show --property=Id,LoadState,ActiveState apt-daily{,-upgrade}.{timer,service} || exit 1
echo '== enabled'
systemctl is-enabled apt-daily{,-upgrade}.timer
exit 0
