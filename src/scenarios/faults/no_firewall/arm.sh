# shellcheck shell=bash
put listener "/usr/local/bin/$SERVICE" 755
put listener.service "/etc/systemd/system/$SERVICE.service"
start_for_good "$SERVICE.service"
wait_for is_listening "$PORT"
