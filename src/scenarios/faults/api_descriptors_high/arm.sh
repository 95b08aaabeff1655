# shellcheck shell=bash
mkdir -p "/srv/$SERVICE"
for ((row = 1; row <= 200; row++)); do
  echo "$row,$((row == ITEM ? CENTS : RANDOM + 100))"
done >"/srv/$SERVICE/prices.csv"
put server "/usr/local/bin/$SERVICE" 755
put server.conf "/etc/$SERVICE.conf"
put server.service "/etc/systemd/system/$SERVICE.service"
put drop-in.conf "/etc/systemd/system/$SERVICE.service.d/$DROP_IN.conf"
put client "/usr/local/bin/$CLIENT" 755
put client.conf "/etc/$CLIENT.conf"
put client.service "/etc/systemd/system/$CLIENT.service"
echo "API_PORT=$PORT" >"/etc/default/$SERVICE"
if [[ $CAUSE == trace-left-on ]]; then
  printf '# For a support case, since closed.\nAPI_TRACE=1\n' >>"/etc/default/$SERVICE"
else
  sed -i 's/^keep_alive.*/keep_alive = yes/' "/etc/$CLIENT.conf"
fi
systemctl daemon-reload
start_for_good "$SERVICE.service"
wait_for is_listening "$PORT"
start_for_good "$CLIENT.service"
wait_for test -e "/proc/$(systemctl show --value --property=MainPID "$SERVICE.service")/fd/$((LIMIT * 9 / 10))"
