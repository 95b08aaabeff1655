# shellcheck shell=bash
no_service "$SERVICE"
absent "$CA" "$TRUST" /etc/ssl/shop-ca {/etc/ssl,/srv,/var/lib}/"$SERVICE"
[[ -z $(ss -Hltn "sport = :$PORT") ]] || echo "port $PORT is in use"
[[ $(openssl version 2>/dev/null) != 'OpenSSL 1.'* ]] || echo 'OpenSSL is older than 3.0'
