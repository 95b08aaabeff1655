# shellcheck shell=bash
# days_ago DAYS FORMAT
days_ago() {
  printf "%($2)T" $((EPOCHSECONDS - $1 * 86400))
}

mkdir -p "$TARGET" "/var/lib/$JOB"
write_records "$LEDGERS" ledger 5
for earlier in 2 1 0; do
  day=$(days_ago $((DAYS_MISSED + earlier)) %Y%m%d)
  archive=$TARGET/ledgers-$day-023000.tar.gz
  tar --create --gzip --file "$archive" --directory "${LEDGERS%/*}" --mtime "$day 01:00" ledgers/ledger-00{1..3}.csv
  touch --date "$day 02:30" "$archive"
  echo "$(days_ago $((DAYS_MISSED + earlier)) %F) 02:30:00 wrote $archive" >>"/var/log/$JOB.log"
done

put job "/usr/local/bin/$JOB" 755
put job.service "/etc/systemd/system/$JOB.service"
put job.timer "/etc/systemd/system/$JOB.timer"
if [[ $CAUSE == schedule ]]; then
  mkdir "/etc/systemd/system/$JOB.timer.d"
  {
    printf '%s\n' '# For the three nights of the audit. Remove afterwards.' '[Timer]' OnCalendar=
    for earlier in 2 1 0; do echo "OnCalendar=$(days_ago $((DAYS_MISSED + earlier)) %F) 02:30"; done
  } >"/etc/systemd/system/$JOB.timer.d/audit.conf"
else
  echo "Restore drill into a scratch folder, begun $(days_ago "$DAYS_MISSED" %F) 14:05 by process 48211. It takes about ten minutes." >"$MARKER"
  touch --date "$(days_ago "$DAYS_MISSED" %F) 14:05" "$MARKER"
fi

# What the runbook describes is still there, and no longer used.
put retired-script /usr/local/bin/backup-ledgers 755
mkdir /var/lib/ledgers
cp "$LEDGERS"/ledger-00{1,2}.csv /var/lib/ledgers/
echo '# 30 2 * * * root /usr/local/bin/backup-ledgers' >/etc/cron.d/backup-ledgers
touch --date '400 days ago' /var/lib/ledgers{/*,} /usr/local/bin/backup-ledgers /etc/cron.d/backup-ledgers

start_for_good "$JOB.timer"
