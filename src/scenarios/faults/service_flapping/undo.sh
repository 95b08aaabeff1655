# shellcheck shell=bash
rm -f "/etc/cron.d/$CRON_FILE" "/usr/local/bin/$RETIRED"
pkill --full "^/usr/bin/perl /usr/local/bin/$RETIRED " || true
for name in "$SERVICE" "$FEEDER"; do
  remove_unit "$name.service"
  rm -f "/usr/local/bin/$name" "/etc/$name.conf"
done
rm -rf "$DATA" "/run/lock/$RETIRED"
