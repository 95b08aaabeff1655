# shellcheck shell=bash
no_service "$VICTIM" "$HOG"
absent "/etc/systemd/system/$SLICE.slice"
grep -qsw memory /sys/fs/cgroup/cgroup.controllers || echo 'it has no cgroup v2 memory controller'
[[ ! $(ss --no-header --listening --tcp "sport = $PORT") ]] || echo "port $PORT is in use"
