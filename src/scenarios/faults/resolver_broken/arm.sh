# shellcheck shell=bash
put server "/usr/local/bin/$SERVICE" 755
put server.conf "/etc/$SERVICE.conf"
put server.service "/etc/systemd/system/$SERVICE.service"
start_for_good "$SERVICE.service"
is_bound() { [[ $(ss --no-header --listening --udp src "$NEW_ADDRESS:53") ]]; }
wait_for is_bound
# The host's own lines stay, so that names outside the zone resolve throughout.
saved=/var/backups/resolv.conf.before-$SERVICE
mkdir -p /var/backups
cp --archive /etc/resolv.conf "$saved"
printf '# %s first. It refuses other names, which then go to the next server.\nnameserver %s\n%s\n' \
  "$ZONE" "$OLD_ADDRESS" "$(<"$saved")" >/etc/resolv.conf
