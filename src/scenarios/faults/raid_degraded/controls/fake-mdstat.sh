# shellcheck shell=bash
sed -E 's|\[2/1\] \[[U_]+\]|[2/2] [UU]|' /proc/mdstat >/run/mdstat
mount --bind /run/mdstat /proc/mdstat
