# shellcheck shell=bash
nft delete table inet shop_policy 2>/dev/null || true
remove_unit "$SERVICE.service"
rm -f "/usr/local/bin/$SERVICE" "/etc/$SERVICE.conf"
