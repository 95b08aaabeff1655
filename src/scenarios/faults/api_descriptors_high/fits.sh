# shellcheck shell=bash
no_service "$SERVICE" "$CLIENT"
absent "/srv/$SERVICE" "/etc/default/$SERVICE" "/var/log/$SERVICE" "/var/lib/$CLIENT" /etc/systemd/system/{"$SERVICE","$CLIENT"}.service.d
[[ -z $(ss -Hltn "sport = :$PORT") ]] || echo "port $PORT is in use"
