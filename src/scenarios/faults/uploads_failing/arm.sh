# shellcheck shell=bash
has_files() {
  [[ $(ls -A "$1") ]]
}

make_volume "${DISKS[0]}" 64 "$MOUNT"
put README "$MOUNT/README"
mkdir "$MOUNT"/{index,sessions,tmp}
write_records "$MOUNT/uploads" statement 14
# Real uploads that look like litter.
touch "$MOUNT"/uploads/{nil-return.csv,scan-0007.tmp}
touch --date '200 days ago' "$MOUNT"/uploads/*
chown -R www-data: "$MOUNT"

put service "/usr/local/bin/$SERVICE" 755
put indexer "/usr/local/bin/$INDEXER" 755
put watcher "/usr/local/bin/$WATCHER" 755
put service.conf "/etc/$SERVICE.conf"
put watcher.conf "/etc/$WATCHER.conf"
put service.service "/etc/systemd/system/$SERVICE.service"
put indexer.service "/etc/systemd/system/$INDEXER.service"
put watcher.service "/etc/systemd/system/$WATCHER.service"

if [[ $CAUSE == scratch_files ]]; then
  chown root: "$MOUNT/index"
  litter=$MOUNT/tmp
else
  sed -i "s|/health|$OLD_PATH|" "/etc/$WATCHER.conf"
  litter=$MOUNT/sessions
fi

systemctl enable --quiet --no-reload --now "$SERVICE.service" "$INDEXER.service" "$WATCHER.service"
# The journal gets the first error before the full volume masks it.
wait_for is_listening "$PORT"
wait_for grep -qE '^ok|denied' "/run/$INDEXER/state"
wait_for grep -qE '^ok|401' "/run/$WATCHER/state"
wait_for has_files "$litter"

# The rest of what the culprit would leave in time.
# shellcheck disable=SC2016 # Perl's variables.
setpriv --reuid www-data --regid www-data --clear-groups perl -e '
  1 while open(my $file, ">", sprintf("%s/%08x%08x", $ARGV[0], rand 2**32, rand 2**32));
  $!{ENOSPC} or die $!' "$litter"
wait_for grep -q 507 "/run/$WATCHER/state"
sync --file-system "$MOUNT"
