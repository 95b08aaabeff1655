# shellcheck shell=bash
# Every process with that name, whether or not a unit started it.
shopt -s nullglob
pids=$(pgrep --exact -- "${ARG_NAME:0:15}")
(($? <= 1)) || exit 1
for pid in $pids; do
  {
    status=$(<"/proc/$pid/status") && limits=$(<"/proc/$pid/limits") && io=$(<"/proc/$pid/io") && group=$(<"/proc/$pid/cgroup")
  } 2>/dev/null || continue
  descriptors=("/proc/$pid/fd"/*)
  echo "== $pid"
  echo "descriptors=${#descriptors[@]}"
  [[ $status =~ State:[[:space:]]+(.) ]] && echo "state=${BASH_REMATCH[1]}"
  [[ $limits =~ Max\ open\ files\ +([0-9]+) ]] && echo "limit=${BASH_REMATCH[1]}"
  [[ $io =~ wchar:\ ([0-9]+) ]] && echo "written=${BASH_REMATCH[1]}"
  events=/sys/fs/cgroup${group##*::}/cgroup.events
  [[ -e $events && $(<"$events") == *'frozen 1'* ]] && echo 'frozen=yes'
done
exit 0
