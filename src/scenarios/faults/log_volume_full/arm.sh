# shellcheck shell=bash
# write_debug_log PATH KIB
write_debug_log() {
  # shellcheck disable=SC2016 # Perl's variables.
  perl -e '
    my $lines = (gmtime() . " DEBUG request 1: pool checked, 8 idle connections\n") x 1000;
    print $lines for 1 .. $ARGV[0] * 1024 / length $lines' "$2" >"$1"
}

make_volume "${DISKS[0]}" "$SIZE_MIB" "$MOUNT"
put README "$MOUNT/README"
mkdir "$MOUNT/$ARCHIVE" "/etc/$SERVICE.d"
put service "/usr/local/bin/$SERVICE" 755
put service.conf "/etc/$SERVICE.conf"
put service.service "/etc/systemd/system/$SERVICE.service"
read -r used available < <(df -k --output=used,avail "$MOUNT" | tail -n 1)
waste=$(((used + available) * 96 / 100 - used))

if [[ $CAUSE == held_open ]]; then
  put incident.conf "/etc/$SERVICE.d/ticket-$TICKET.conf"
  write_debug_log "$MOUNT/app.log" "$waste"
else
  # Written while the volume that belongs here was not mounted.
  for number in {01..12}; do write_debug_log "$MOUNT/$ARCHIVE/debug-$number.log" $((waste / 12)); done
  touch --date '20 days ago' "$MOUNT/$ARCHIVE"/*
fi

make_volume "${DISKS[1]}" 120 "$MOUNT/$ARCHIVE"
write_records "$MOUNT/$ARCHIVE/audit" audit 10
touch --date '300 days ago' "$MOUNT/$ARCHIVE"/audit/*
start_for_good "$SERVICE.service"
wait_for grep -q INFO "$MOUNT/app.log"

if [[ $CAUSE == held_open ]]; then
  # As someone did to make room.
  rm "$MOUNT/app.log"
  touch "$MOUNT/app.log"
fi
sync --file-system "$MOUNT"
