# shellcheck shell=bash
# The saved file names the port and a drop, but an earlier rule lets everything in.
echo "table inet filter { chain input { type filter hook input priority 0; ct state new accept; tcp dport $PORT drop; }; }" >/etc/nftables.conf
systemctl enable --no-reload --now nftables
nft insert rule inet filter input tcp dport "$PORT" drop
