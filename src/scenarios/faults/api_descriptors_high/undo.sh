# shellcheck shell=bash
remove_unit "$CLIENT.service"
remove_unit "$SERVICE.service"
rm -rf /usr/local/bin/{"$SERVICE","$CLIENT"} /etc/{"$SERVICE","$CLIENT"}.conf "/etc/default/$SERVICE" \
  "/srv/$SERVICE" "/var/log/$SERVICE" "/var/lib/$CLIENT"
