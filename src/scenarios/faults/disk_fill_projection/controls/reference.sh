# shellcheck shell=bash
sed -i 's/^log_level = debug/log_level = info/' "/etc/$SERVICE.conf"
systemctl restart "$SERVICE"
