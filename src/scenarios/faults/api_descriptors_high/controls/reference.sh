# shellcheck shell=bash
pid=$(systemctl show --value --property=MainPID "$SERVICE")
if (($(find "/proc/$pid/fd" -lname 'socket:*' | wc -l) > 50)); then
  sed -i 's/^keep_alive.*/keep_alive = no/' "/etc/$CLIENT.conf"
  systemctl restart "$CLIENT"
else
  sed -i '/^API_TRACE=/d' "/etc/default/$SERVICE"
  systemctl restart "$SERVICE"
fi
