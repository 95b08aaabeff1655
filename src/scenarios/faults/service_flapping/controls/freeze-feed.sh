# shellcheck shell=bash
systemctl kill --signal=STOP "$FEEDER"
sed -i 's/,/./' "$DATA/live/prices.txt"
rm "/etc/cron.d/$CRON_FILE"
pkill --exact "$RETIRED" || true
curl --silent --fail --retry 30 --retry-delay 1 --retry-all-errors --output /dev/null "http://127.0.0.1:$PORT/"
