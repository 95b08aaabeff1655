# shellcheck shell=bash
# No setting changes: the program closes each trace and each connection.
sed -i -e '/push @traces/d' -e 's/ unless .*keep-alive.*/;/' "/usr/local/bin/$SERVICE"
systemctl restart "$SERVICE"
