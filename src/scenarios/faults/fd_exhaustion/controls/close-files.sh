# shellcheck shell=bash
sed -i 's/= yes/= no/' "/etc/$SERVICE.conf"
systemctl restart "$SERVICE"
