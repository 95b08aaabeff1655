# shellcheck shell=bash
write_records "/srv/$SERVICE/readings" day 3
[[ $CONDITION == answering ]] || touch "/srv/$SERVICE/import.lock"
put server "/usr/local/bin/$SERVICE" 755
put server.conf "/etc/$SERVICE.conf"
put server.service "/etc/systemd/system/$SERVICE.service"
start_for_good "$SERVICE.service"
wait_for journalctl --quiet --no-pager --unit "$SERVICE" --grep NOTICE
[[ $CONDITION == waiting ]] || wait_for grep -q "$(printf '0100007F:%04X' "$PORT")" /proc/net/udp
