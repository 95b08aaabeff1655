# shellcheck shell=bash
no_service "$PROXY" "$APP" price-app
absent "/etc/$PROXY" "/etc/$APP" "/srv/$APP" /srv/price-app
for port in 8081 "$APP_PORT"; do
  [[ -z $(ss -Hltn "sport = :$port") ]] || echo "port $port is in use"
done
