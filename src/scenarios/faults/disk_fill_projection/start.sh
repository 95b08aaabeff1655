# shellcheck shell=bash
systemctl start "$SERVICE.service"
wait_for test -s "$MOUNT/log/$SERVICE.log"
