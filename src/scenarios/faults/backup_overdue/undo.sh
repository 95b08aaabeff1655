# shellcheck shell=bash
remove_unit "$JOB.timer"
remove_unit "$JOB.service"
rm -rf "/srv/${BOOKS:?}" "$TARGET" /var/lib/{ledgers,"$JOB"} "/var/log/$JOB.log" /etc/cron.d/backup-ledgers \
  /usr/local/bin/{backup-ledgers,"$JOB"} "/var/lib/systemd/timers/stamp-$JOB.timer"
