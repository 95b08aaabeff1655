# shellcheck shell=bash
sed -i '/^retry/s/= yes/= no/' "/etc/$SERVICE.conf"
systemctl restart "$SERVICE"
