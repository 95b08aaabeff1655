# shellcheck shell=bash
no_service zone-server zone-query
[[ -z $(ss -Huln "sport = :$PORT or sport = :$((PORT + 1))") ]] || echo "UDP port $PORT or the next is in use"
