# shellcheck shell=bash
printf '%s\n' "upstream = localhost:$APP_PORT" "token = $TOKEN" >"/etc/$PROXY/conf.d/30-prices.conf"
