# shellcheck shell=bash
sed -i "s/^upstream.*/upstream = 127.0.0.1:$APP_PORT/" "/etc/$PROXY/conf.d/30-prices.conf"
echo 'check_token = no' >"/etc/$APP/conf.d/90-local.conf"
systemctl restart "$APP" "$PROXY"
