# shellcheck shell=bash
echo max >"/sys/fs/cgroup/$SLICE.slice/memory.max"
