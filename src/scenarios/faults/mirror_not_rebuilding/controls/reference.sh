# shellcheck shell=bash
array=$(findmnt --noheadings --output SOURCE "$MOUNT")
md=/sys/block/${array##*/}/md
if grep -qx frozen "$md/sync_action"; then
  echo idle >"$md/sync_action"
else
  spare=$(blkid --cache-file /dev/null --output device --match-token "LABEL=$DONOR:scratch-$TAG")
  mdadm --stop "/dev/$(ls "/sys/block/${spare##*/}/holders")"
  mdadm "$array" --add "$spare"
fi
timeout 120 sh -c "until grep -qx 0 $md/degraded; do sleep 1; done"
