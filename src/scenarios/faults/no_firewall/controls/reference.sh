# shellcheck shell=bash
cat >/etc/nftables.conf <<RULES
flush ruleset
table inet filter {
  chain input {
    type filter hook input priority filter; policy drop;
    iif lo accept
    ct state established,related accept
    meta l4proto { icmp, ipv6-icmp } accept
    tcp dport { 22, 80 } accept
  }
}
RULES
nft --check --file /etc/nftables.conf
systemctl enable --now nftables
