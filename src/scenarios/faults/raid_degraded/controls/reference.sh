# shellcheck shell=bash
array=$(findmnt --noheadings --output SOURCE "$MOUNT")
for disk in $(blkid --cache-file /dev/null --output device --match-token "UUID=$(mdadm --detail --export "$array" | sed -nE 's/^MD_UUID=(.{8}):(.{4})(.{4}):(.{4})(.{4}):/\1-\2-\3-\4-\5/p')"); do
  [[ -e /sys/block/${array##*/}/md/dev-${disk##*/} ]] || dropped=$disk
done
mdadm "$array" --add "$dropped"
mdadm --wait "$array" || true
