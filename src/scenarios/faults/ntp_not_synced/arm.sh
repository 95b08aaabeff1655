# shellcheck shell=bash
for unit in systemd-timesyncd chrony ntpsec openntpd; do
  [[ -e /usr/lib/systemd/system/$unit.service ]] || continue
  systemctl disable --no-reload --now "$unit.service"
  [[ $SWITCHED_OFF_BY == disable ]] || systemctl mask "$unit.service"
done
