# shellcheck shell=bash
# An interval in place of the calendar, a lock in place of the marker, and an archive of another layout.
mkdir -p "/etc/systemd/system/$JOB".{timer,service}.d
printf '%s\n' '[Timer]' OnCalendar= OnActiveSec=1h OnUnitActiveSec=12h >"/etc/systemd/system/$JOB.timer.d/override.conf"
printf '%s\n' '[Unit]' ConditionPathExists= '[Service]' ExecStart= \
  "ExecStart=/usr/bin/flock /run/lock/ledgers /usr/local/bin/$JOB" >"/etc/systemd/system/$JOB.service.d/override.conf"
systemctl daemon-reload
systemctl restart "$JOB.timer"
tar --create --gzip --file "$TARGET/by-hand.tar.gz" --directory "$LEDGERS" .
