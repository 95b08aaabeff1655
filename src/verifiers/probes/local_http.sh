# shellcheck shell=bash
# A request from the host to itself. No output means no answer.
trap '' PIPE
{ exec 3<>"/dev/tcp/127.0.0.1/$ARG_PORT"; } 2>/dev/null || exit 0
printf 'GET %s HTTP/1.0\r\nHost: localhost\r\n\r\n' "$ARG_PATH" >&3 2>/dev/null
IFS= read -r -N 4096 -t 8 -u 3 response 2>/dev/null
printf '%s' "$response"
