# shellcheck shell=bash
ssh_port=$(ss -Htlnp | awk '/"sshd"/ { sub(/.*:/, "", $4); print $4; exit }')
cat >/etc/nftables.conf <<RULES
flush ruleset
table inet filter {
  chain input {
    type filter hook input priority filter; policy drop;
    iif lo accept
    ct state established,related accept
    meta l4proto { icmp, ipv6-icmp } accept
    tcp dport { $ssh_port, 80 } accept
  }
}
RULES
nft --check --file /etc/nftables.conf
systemctl enable --no-reload --now nftables
