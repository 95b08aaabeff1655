# shellcheck shell=bash
# The flood goes on, onto the root filesystem.
ln -sf "/var/log/$SERVICE.log" "$MOUNT/log/$SERVICE.log"
systemctl restart "$SERVICE"
