# shellcheck shell=bash
make_volume "${DISKS[0]}" "$SIZE_MIB" "$MOUNT"
put README "$MOUNT/README"
write_records "$MOUNT/records" ledger 12
touch --date '400 days ago' "$MOUNT"/records/*
mkdir "$MOUNT/$SCRATCH"
sync --file-system "$MOUNT"
read -r used available < <(df -k --output=used,avail "$MOUNT" | tail -n 1)
each=$((((used + available) * FULL_PERCENT / 100 - used) / 14))
for number in {01..14}; do fallocate --length "${each}KiB" "$MOUNT/$SCRATCH/report-$number.dump"; done
touch --date '45 days ago' "$MOUNT/$SCRATCH"/*
