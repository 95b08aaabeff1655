# shellcheck shell=bash
echo 'table inet filter { chain input { type filter hook input priority 0; ct state established accept; tcp dport != 22 drop; }; }' >/etc/nftables.conf
systemctl enable --no-reload --now nftables
