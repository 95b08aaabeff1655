# shellcheck shell=bash
# The clock is set once, and the daemon that stays can never correct it.
[[ $SWITCHED_OFF_BY == disable ]] || systemctl unmask systemd-timesyncd
systemctl enable --no-reload --now systemd-timesyncd
for _ in {1..60}; do timedatectl show-timesync | grep -q "PacketCount=[1-9]" && break; sleep 1; done
printf '[Time]\nNTP=127.0.0.1\nFallbackNTP=\n' >/etc/systemd/timesyncd.conf
systemctl restart systemd-timesyncd
