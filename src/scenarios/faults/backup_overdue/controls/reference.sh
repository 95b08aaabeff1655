# shellcheck shell=bash
if [[ $(systemctl show --value --property=SubState "$JOB.timer") == elapsed ]]; then
  rm "/etc/systemd/system/$JOB.timer.d/audit.conf"
  systemctl daemon-reload
  systemctl restart "$JOB.timer"
fi
if [[ -e $MARKER && ! -e /proc/$(grep -oP 'process \K\d+' "$MARKER") ]]; then rm "$MARKER"; fi
systemctl start "$JOB.service"
