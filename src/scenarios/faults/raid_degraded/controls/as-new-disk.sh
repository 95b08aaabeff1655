# shellcheck shell=bash
# The member comes back wiped, under another number.
array=$(findmnt --noheadings --output SOURCE "$MOUNT")
for disk in $(blkid --cache-file /dev/null --output device --match-token "UUID=$(mdadm --detail --export "$array" | sed -nE 's/^MD_UUID=(.{8}):(.{4})(.{4}):(.{4})(.{4}):/\1-\2-\3-\4-\5/p')"); do
  [[ -e /sys/block/${array##*/}/md/dev-${disk##*/} ]] || dropped=$disk
done
mdadm --zero-superblock "$dropped"
mdadm --manage "$array" --add "$dropped"
until grep -qx 0 "/sys/block/${array##*/}/md/degraded"; do sleep 1; done
