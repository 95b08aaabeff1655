# shellcheck shell=bash
journalctl --no-pager -n 5 -u "$SERVICE"
exec 3<>"/dev/tcp/127.0.0.1/$PORT"
echo 'GET /health HTTP/1.0' >&3
awk '/^HTTP/ { print "answer health_status:", $2 } /^queued/ { print "answer queued_jobs:", $2 }' <&3
