# shellcheck shell=bash
# Never take the name of an array that the host already has.
while [[ -e /sys/block/md$NUMBER ]]; do NUMBER=$((NUMBER + 10)); done
array=/dev/md$NUMBER
mdadm --create "$array" --run --quiet --level=1 --raid-devices=2 --metadata=1.2 --bitmap=none --size="${SIZE_MIB}M" \
  --uuid="$UUID" "${DISKS[@]}"
mdadm --wait "$array" || true
# No line goes into mdadm.conf: an operator who saves the array there would make a duplicate, which stops it assembling.
make_volume "$array" "$SIZE_MIB" "$MOUNT"
mdadm "$array" --fail "${DISKS[DROPPED]}"
wait_for mdadm "$array" --remove "${DISKS[DROPPED]}"
# Written after the failure, so that the dropped disk does not have them.
write_records "$MOUNT/records" statement 12
sync --file-system "$MOUNT"
