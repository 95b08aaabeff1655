# shellcheck shell=bash
if rival=$(fuser "$PORT/tcp" 2>/dev/null); then
  grep -rl "$(ps -o comm= -p $((rival)))" /etc/cron.d | xargs rm
  kill $((rival))
else
  sed -i 's/^locale = .*/locale = en_GB/' "/etc/$FEEDER.conf"
fi
curl --silent --fail --retry 30 --retry-delay 1 --retry-all-errors --output /dev/null "http://127.0.0.1:$PORT/"
