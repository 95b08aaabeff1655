# shellcheck shell=bash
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
  case $unit in
    systemd-timesyncd) timedatectl show-timesync --property=NTPMessage --property=ServerAddress ;;
    chrony) chronyc -n -c sources ;;
    ntpsec) ntpq -pn ;;
    openntpd) ntpctl -s status ;;
  esac
done
exit 0
