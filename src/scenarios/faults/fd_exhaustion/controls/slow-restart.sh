# shellcheck shell=bash
# Gone for now, and back in an hour.
sed -i 's/^RestartSec=.*/RestartSec=1h/' "/etc/systemd/system/$SERVICE.service"
systemctl daemon-reload
pkill --exact "$SERVICE"
