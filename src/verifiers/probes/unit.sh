# shellcheck shell=bash
state=$(systemctl show --property=ActiveState,SubState,NRestarts,MainPID,DropInPaths,MemoryMax,ControlGroup -- "$ARG_NAME") || exit 1
echo "$state"
# The property of that name is cached until a reload. This reads the disk.
echo "UnitFileState=$(systemctl is-enabled -- "$ARG_NAME" 2>/dev/null)"
if [[ $state =~ ControlGroup=(/[^[:space:]]*) && -e /sys/fs/cgroup${BASH_REMATCH[1]}/memory.max ]]; then
  echo "LiveMemoryMax=$(<"/sys/fs/cgroup${BASH_REMATCH[1]}/memory.max")"
fi
