# shellcheck shell=bash
no_service "$SERVICE"
absent "/srv/$SERVICE"
[[ -z $(ss -Htuln "sport = :$PORT") ]] || echo "port $PORT is in use"
