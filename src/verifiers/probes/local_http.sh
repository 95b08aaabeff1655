# shellcheck shell=bash
# A request from the host to itself. No output means no answer.
trap '' PIPE
{ exec 3<>"/dev/tcp/127.0.0.1/$ARG_PORT"; } 2>/dev/null || exit 0
# In one write: printf sends a line at a time, and a server that answers the first would reset the connection.
cat <<<"GET $ARG_PATH HTTP/1.0"$'\r\nHost: localhost\r\n\r' >&3 2>/dev/null
IFS= read -r -N 4096 -t 8 -u 3 response 2>/dev/null
printf '%s' "$response"
