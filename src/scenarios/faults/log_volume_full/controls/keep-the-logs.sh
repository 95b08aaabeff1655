# shellcheck shell=bash
# Moves the hidden logs to the other volume, with no restart and no bind mount.
pid=$(pgrep --exact "$SERVICE")
held=$(find "/proc/$pid/fd" -lname '*(deleted)')
if [[ $held ]]; then
  cp "$held" "$MOUNT/$ARCHIVE/debug-rescued.log"
  echo 'log_level = info' >"/etc/$SERVICE.d/zz-quiet.conf"
  systemctl reload "$SERVICE"
else
  aside=$(mktemp -d)
  device=$(findmnt --noheadings --output SOURCE "$MOUNT/$ARCHIVE")
  umount "$MOUNT/$ARCHIVE"
  mount "$device" "$aside"
  mv "$MOUNT/$ARCHIVE"/debug-*.log "$aside"
  umount "$aside"
  mount "$MOUNT/$ARCHIVE"
fi
