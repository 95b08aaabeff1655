# shellcheck shell=bash
cat >/etc/systemd/system/block-stray-port.service <<UNIT
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/usr/sbin/iptables -A INPUT ! -i lo -p tcp --dport $PORT -j REJECT --reject-with tcp-reset

[Install]
WantedBy=multi-user.target
UNIT
systemctl enable --no-reload --now block-stray-port
systemctl stop "$SERVICE"
