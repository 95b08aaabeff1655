# shellcheck shell=bash
systemctl unmask --no-reload systemd-timesyncd
systemctl enable --now systemd-timesyncd
for _ in {1..60}; do timedatectl show-timesync | grep -q "PacketCount=[1-9]" && break; sleep 1; done
