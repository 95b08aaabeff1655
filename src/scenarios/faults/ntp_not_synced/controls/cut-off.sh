# shellcheck shell=bash
# The daemon has heard from its server, and never will again.
[[ $SWITCHED_OFF_BY == disable ]] || systemctl unmask systemd-timesyncd
systemctl enable --no-reload --now systemd-timesyncd
for _ in {1..60}; do timedatectl show-timesync | grep -q "PacketCount=[1-9]" && break; sleep 1; done
iptables -A OUTPUT -p udp --dport 123 -j DROP
