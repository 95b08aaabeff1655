# shellcheck shell=bash
write_records "$DATA/master" prices 1
mkdir "$DATA/live"
put README "$DATA/README"
put service "/usr/local/bin/$SERVICE" 755
put feeder "/usr/local/bin/$FEEDER" 755
put retired "/usr/local/bin/$RETIRED" 755
put service.conf "/etc/$SERVICE.conf"
put feeder.conf "/etc/$FEEDER.conf"
put service.service "/etc/systemd/system/$SERVICE.service"
put feeder.service "/etc/systemd/system/$FEEDER.service"

if [[ $CAUSE == port_taken ]]; then
  # As cron would start it, and in cron's group, with no wait for the next minute.
  (
    echo "$BASHPID" >/sys/fs/cgroup/system.slice/cron.service/cgroup.procs
    cd /
    exec env -i PATH="$PATH" setsid --fork setpriv --reuid www-data --regid www-data --clear-groups \
      flock -n "/run/lock/$RETIRED" "/usr/local/bin/$RETIRED" "$PORT"
  ) >/dev/null 2>&1
  wait_for is_listening "$PORT"
  put jobs "/etc/cron.d/$CRON_FILE"
else
  put jobs /dev/stdout | sed 's/^/# /' >"/etc/cron.d/$CRON_FILE"
  sed -i 's/^locale = .*/# Changed for one export to the Hamburg office, since sent.\nlocale = de_DE/' "/etc/$FEEDER.conf"
fi

start_for_good "$FEEDER.service"
wait_for test -e "$DATA/live/prices.txt"
start_for_good "$SERVICE.service"
