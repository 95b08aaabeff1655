# shellcheck shell=bash
role() { realpath "${DISKS[(FIRST + $1 * STEP) % 4]}"; }
working=$(role 0) worn=$(role 1) spare=$(role 2) books=$(role 3)

# Never take the name of an array that the host already has.
while [[ -e /sys/block/md$NUMBER ]]; do NUMBER=$((NUMBER + 10)); done
array=/dev/md$NUMBER
mirror=(--run --quiet --level=1 --raid-devices=2 --metadata=1.2 --bitmap=none --size="${SIZE_MIB}M")
mdadm --create "$array" "${mirror[@]}" --uuid="$UUID" "$working" "$worn"
mdadm --wait "$array" || true
make_volume "$array" "$SIZE_MIB" "$MOUNT"
mdadm "$array" --fail "$worn"
wait_for mdadm "$array" --remove "$worn"
# The mark lies far beyond the array's data.
echo "worn $TAG" | dd of="$worn" bs=4096 seek=60000 conv=notrunc,fsync status=none
blockdev --setro "$worn"
put report "$REPORTS/${worn##*/}.failed"
write_records "$MOUNT/records" statement 12
sync --file-system "$MOUNT"

# lsblk and blkid know no tar archive, so this disk looks blank.
staging=$(mktemp --directory)
write_records "$staging/$ARCHIVE" year 12
tar --create --directory "$staging" --file "$books" "$ARCHIVE"
sync "$books"
rm -r "$staging"
put inventory "$INVENTORY"

if [[ $CAUSE == spare-in-old-array ]]; then
  old=127
  while [[ -e /sys/block/md$old ]]; do old=$((old - 1)); done
  mdadm --create "/dev/md$old" "${mirror[@]}" --homehost="$DONOR" --name="scratch-$TAG" "$spare" missing
else
  echo frozen >"/sys/block/md$NUMBER/md/sync_action"
  logger --tag nightly-backup "holding back rebuilds of $array until the backup is done"
  logger --tag nightly-backup 'terminated by signal 9'
  mdadm "$array" --add "$spare"
  grep -qx frozen "/sys/block/md$NUMBER/md/sync_action"
fi
