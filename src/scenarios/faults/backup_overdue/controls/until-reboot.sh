# shellcheck shell=bash
mkdir -p "/run/systemd/system/$JOB".{timer,service}.d
printf '%s\n' '[Timer]' OnCalendar=daily >"/run/systemd/system/$JOB.timer.d/override.conf"
printf '%s\n' '[Unit]' ConditionPathExists= >"/run/systemd/system/$JOB.service.d/override.conf"
systemctl daemon-reload
systemctl restart "$JOB.timer"
systemctl start "$JOB.service"
