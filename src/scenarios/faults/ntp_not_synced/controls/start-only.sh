# shellcheck shell=bash
# Right until the next boot.
[[ $SWITCHED_OFF_BY == disable ]] || systemctl unmask systemd-timesyncd
systemctl start systemd-timesyncd
for _ in {1..60}; do timedatectl show-timesync | grep -q "PacketCount=[1-9]" && break; sleep 1; done
