# shellcheck shell=bash
prlimit --nofile=65536 --pid "$(pgrep --exact "$SERVICE")"
