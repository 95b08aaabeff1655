# shellcheck shell=bash
# The spare is freed and wiped, and the array is put together anew, which also ends a freeze.
array=$(findmnt --noheadings --output SOURCE "$MOUNT")
md=/sys/block/${array##*/}/md
if spare=$(blkid --cache-file /dev/null --output device --match-token "LABEL=$DONOR:scratch-$TAG"); then
  mdadm --stop "/dev/$(ls "/sys/block/${spare##*/}/holders")"
else
  spare=$(mdadm --detail "$array" | awk '/spare +\/dev/ { print $NF }')
  mdadm "$array" --remove "$spare"
fi
wipefs --all --quiet "$spare"
working=/dev/$(ls "$md/../slaves")
umount "$MOUNT"
mdadm --stop "$array"
mdadm --assemble --run "$array" "$working"
mdadm --manage "$array" --add "$spare"
mountpoint --quiet "$MOUNT" || mount "$MOUNT"
timeout 120 sh -c "until grep -qx 0 $md/degraded; do sleep 1; done"
