# shellcheck shell=bash
grep '^oom_kill ' /proc/vmstat
