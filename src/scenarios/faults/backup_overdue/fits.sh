# shellcheck shell=bash
no_service "$JOB" backup-ledgers
absent "/srv/$BOOKS" "$TARGET" /var/lib/{ledgers,"$JOB"} "/var/log/$JOB.log" /etc/cron.d/backup-ledgers \
  {/etc,/usr/lib}/systemd/system/"$JOB".timer
[[ -d /etc/cron.d ]] || echo 'there is no /etc/cron.d'
[[ -S /run/dbus/system_bus_socket ]] || echo 'D-Bus is not running'
