# shellcheck shell=bash
sed -i 's/^LimitNOFILE=.*/LimitNOFILE=65536/' "/etc/systemd/system/$SERVICE.service"
systemctl daemon-reload
systemctl restart "$SERVICE"
