# shellcheck shell=bash
# The old server keeps its job, on another port, and the service learns to read the table as it is.
sed -i "s/ $PORT / $((PORT + 1000)) /" "/etc/cron.d/$CRON_FILE"
pkill --exact "$RETIRED" || true
if grep -q , "$DATA/live/prices.txt"; then echo 'decimal_mark = ,' >"/etc/$SERVICE.conf"; fi
curl --silent --fail --retry 30 --retry-delay 1 --retry-all-errors --output /dev/null "http://127.0.0.1:$PORT/"
