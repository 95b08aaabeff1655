# shellcheck shell=bash
state=$(systemctl show --property=ActiveState,SubState,UnitFileState,NRestarts,MainPID,DropInPaths,MemoryMax,ControlGroup -- "$ARG_NAME") || exit 1
echo "$state"
if [[ $state =~ ControlGroup=(/[^[:space:]]*) && -e /sys/fs/cgroup${BASH_REMATCH[1]}/memory.max ]]; then
  echo "LiveMemoryMax=$(<"/sys/fs/cgroup${BASH_REMATCH[1]}/memory.max")"
fi
