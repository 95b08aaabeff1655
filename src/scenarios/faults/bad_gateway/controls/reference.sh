# shellcheck shell=bash
wanted=$("$APP" --show)
sed -i -e "s/^upstream.*/upstream = 127.0.0.1:$(sed -n 's/^listen = //p' <<<"$wanted")/" \
  -e "s/^token.*/$(grep ^token <<<"$wanted")/" "/etc/$PROXY/conf.d/30-prices.conf"
systemctl restart "$PROXY"
