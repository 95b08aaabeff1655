# shellcheck shell=bash
# The large volume always holds more bytes, whichever has the greater share in use.
make_volume "${DISKS[0]}" 32 "$SMALL"
make_volume "${DISKS[1]}" 160 "$LARGE"
for volume in "$SMALL" "$LARGE"; do
  percent=$OTHER_PERCENT
  [[ $volume != "$FULLER" ]] || percent=$FULLER_TENS$FULLER_ONES
  read -r used available < <(df -k --output=used,avail "$volume" | tail -n 1)
  each=$((((used + available) * percent / 100 - used) / 4))
  for number in 1 2 3 4; do fallocate --length "${each}KiB" "$volume/part-$number.pack"; done
done
sync
