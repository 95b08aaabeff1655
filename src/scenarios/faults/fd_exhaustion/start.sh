# shellcheck shell=bash
systemctl start "$SERVICE.service"
wait_for test -e "/proc/$(systemctl show --value --property=MainPID "$SERVICE.service")/fd/$((LIMIT * 9 / 10))"
