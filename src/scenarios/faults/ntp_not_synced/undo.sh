# shellcheck shell=bash
for unit in chrony ntpsec openntpd systemd-timesyncd; do
  [[ -e /usr/lib/systemd/system/$unit.service ]] || continue
  systemctl unmask --no-reload "$unit.service"
  systemctl enable --no-reload "$unit.service"
  systemctl daemon-reload
  systemctl restart "$unit.service"
  break
done
