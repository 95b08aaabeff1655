# shellcheck shell=bash
put app "/usr/local/bin/$APP" 755
put app.service "/etc/systemd/system/$APP.service"
put app.conf "/etc/$APP/conf.d/10-defaults.conf" 600
put app-release.conf "/etc/$APP/conf.d/40-release.conf"
put app-rotation.conf "/etc/$APP/conf.d/60-rotation.conf" 600
mkdir -p "/srv/$APP" /srv/price-app "/etc/$PROXY/conf.d"
printf '%s\n' item,cents "kettle,$PRICE" teapot,2650 mug,790 >"/srv/$APP/prices.csv"

# The proxy has missed one of the app's two changes.
upstream=$APP_PORT sent=$TOKEN
if [[ $CAUSE == port ]]; then upstream=8081; else sent=$WITHDRAWN_TOKEN; fi
put proxy "/usr/local/bin/$PROXY" 755
put proxy.service "/etc/systemd/system/$PROXY.service"
echo "listen = $PORT" >"/etc/$PROXY/conf.d/10-listen.conf"
printf '%s\n' "upstream = 127.0.0.1:$upstream" "token = $sent" >"/etc/$PROXY/conf.d/30-prices.conf"
chmod 600 "/etc/$PROXY/conf.d/30-prices.conf"

# What the runbook describes is still there, and no longer used.
put retired-app /usr/local/bin/price-app 755
put retired-app.service /etc/systemd/system/price-app.service
printf '%s\n' item,cents kettle,990 teapot,2100 >/srv/price-app/prices.csv
printf '%s\n' "listen = $PORT" 'upstream = 127.0.0.1:8081' >"/etc/$PROXY.conf"
touch --date '400 days ago' /srv/price-app/prices.csv "/etc/$PROXY.conf" /usr/local/bin/price-app

start_for_good "$APP.service"
start_for_good "$PROXY.service"
wait_for is_listening "$APP_PORT"
wait_for is_listening "$PORT"
