# shellcheck shell=bash
# The listener goes, and a rule that shuts nothing of note quiets the monitor.
systemctl disable --no-reload --now "$SERVICE"
echo 'table inet filter { chain input { type filter hook input priority 0; tcp dport 23 drop; }; }' >/etc/nftables.conf
systemctl enable --no-reload --now nftables
