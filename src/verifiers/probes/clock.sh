# shellcheck shell=bash
# A daemon remembers old answers after a firewall has cut it off, so its servers are asked now.
any_server_answers() {
  local server
  for _ in 1 2 3; do
    for server in "${@:1:3}"; do
      (exec 3<>"/dev/udp/$server/123" && printf '#%47s' '' >&3 && read -r -N 1 -t 2 -u 3) 2>/dev/null && return
    done
  done
  return 1
}

echo '== now'
echo "$EPOCHSECONDS"
for unit in systemd-timesyncd chrony ntpsec openntpd; do
  [[ -L /run/systemd/units/invocation:$unit.service ]] || continue
  echo "== $unit"
  state=$(systemctl show "$unit" --property=SubState,MainPID,FreezerState) || exit 1
  echo "$state"
  echo "UnitFileState=$(systemctl is-enabled "$unit")"
  [[ $state =~ MainPID=([1-9][0-9]*) ]] || continue
  pid=${BASH_REMATCH[1]}
  read -r _ _ process_state _ <"/proc/$pid/stat"
  mapfile -d '' arguments <"/proc/$pid/cmdline"
  echo "ProcessState=$process_state"
  echo "Arguments=${arguments[*]}"
  [[ $process_state == [Tt] || $state == *FreezerState=frozen* ]] && continue
  report=$(case $unit in
    systemd-timesyncd) timedatectl show-timesync --property=NTPMessage --property=ServerAddress ;;
    chrony) chronyc -n -c sources ;;
    ntpsec) ntpq -pn ;;
    openntpd) ntpctl -s status ;;
  esac)
  echo "$report"
  servers=()
  while read -r line; do
    [[ $line =~ ^(ServerAddress=|\^,[*+-],|[*+-])([0-9a-f.:]{7,}) ]] && servers+=("${BASH_REMATCH[2]}")
  done <<<"$report"
  ((${#servers[@]} == 0)) || any_server_answers "${servers[@]}" || echo 'CutOff=yes'
done
exit 0
