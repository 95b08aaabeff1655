# shellcheck shell=bash
read -r _ state name < <(ps -e -o state=,comm= | awk '/^[RD]/' | sort | uniq -c | sort -n | tail -n 1)
awk -v cores="$(nproc)" '{ print "answer load_per_core:", $1 / cores }' /proc/loadavg
echo "answer process: $name"
if [[ $state == D ]]; then echo 'answer waiting_for: disk'; else echo 'answer waiting_for: processor'; fi
