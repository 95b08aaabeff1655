# shellcheck shell=bash
put server "/usr/local/bin/$SERVICE" 755
put server.service "/etc/systemd/system/$SERVICE.service"
echo $((BACKLOG + ARRIVALS)) >"/run/$SERVICE.handover"
start_for_good "$SERVICE.service"
wait_for is_listening "$PORT"
