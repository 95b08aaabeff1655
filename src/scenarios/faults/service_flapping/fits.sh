# shellcheck shell=bash
no_service "$SERVICE" "$FEEDER" "$RETIRED"
absent "$DATA" "/etc/cron.d/$CRON_FILE" "/run/lock/$RETIRED"
id www-data >/dev/null 2>&1 || echo 'there is no user www-data'
[[ -e /sys/fs/cgroup/system.slice/cron.service/cgroup.procs ]] || echo 'cron.service does not run under cgroup v2'
[[ -z $(ss -Hltn "sport = :$PORT") ]] || echo "port $PORT is in use"
