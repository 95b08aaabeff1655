# shellcheck shell=bash
systemctl start "$HOG.service"
wait_for grep -q '^oom_kill [1-9]' "/sys/fs/cgroup/$SLICE.slice/memory.events"
