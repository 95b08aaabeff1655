# shellcheck shell=bash
remove_unit "$SERVICE.service"
rm -rf "$CA" "$TRUST" /etc/ssl/shop-ca {/etc/ssl,/srv,/var/lib}/"$SERVICE" "/etc/$SERVICE.conf"
