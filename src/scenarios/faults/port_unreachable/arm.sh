# shellcheck shell=bash
# In every case the service runs and a rule drops some ports, so neither gives the answer away.
listens=$PORT dropped=$((PORT + 2))
[[ $STATE != refused ]] || listens=$((PORT + 20))
[[ $STATE != filtered ]] || dropped=$((PORT - 3))
put server "/usr/local/bin/$SERVICE" 755
put server.service "/etc/systemd/system/$SERVICE.service"
echo "port = $listens" >"/etc/$SERVICE.conf"
start_for_good "$SERVICE.service"
wait_for is_listening "$listens"
nft -f - <<RULES
table inet shop_policy {
  chain input {
    type filter hook input priority filter; policy accept;
    iif lo tcp dport $dropped-$((dropped + 7)) drop
  }
}
RULES
