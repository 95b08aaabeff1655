# shellcheck shell=bash
for name in "$PROXY" "$APP" price-app; do
  remove_unit "$name.service"
  rm -f "/usr/local/bin/$name"
done
rm -rf "/etc/${PROXY:?}" "/etc/$PROXY.conf" {/etc,/srv}/"${APP:?}" /srv/price-app
