# shellcheck shell=bash
# The runbook's app, dressed in today's prices.
cp "/srv/$APP/prices.csv" /srv/price-app/
sed -i 's/^upstream.*/upstream = 127.0.0.1:8081/' "/etc/$PROXY/conf.d/30-prices.conf"
systemctl restart price-app "$PROXY"
