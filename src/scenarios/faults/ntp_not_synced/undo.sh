# shellcheck shell=bash
for unit in chrony ntpsec openntpd systemd-timesyncd; do
  [[ -e /usr/lib/systemd/system/$unit.service ]] || continue
  systemctl unmask "$unit.service"
  systemctl enable "$unit.service"
  systemctl restart "$unit.service"
  break
done
