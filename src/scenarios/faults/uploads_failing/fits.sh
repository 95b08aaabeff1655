# shellcheck shell=bash
no_service "$SERVICE" "$INDEXER" "$WATCHER"
absent "$MOUNT" "/run/$INDEXER" "/run/$WATCHER"
id www-data >/dev/null 2>&1 || echo 'there is no user www-data'
[[ -z $(ss -Hltn "sport = :$PORT") ]] || echo "port $PORT is in use"
