# shellcheck shell=bash
has_synchronised() {
  local try
  # A daemon that has just been started needs a moment.
  for ((try = 0; try < 20; try++)); do
    [[ $(timedatectl show --value --property=NTPSynchronized) != yes ]] || return 0
    sleep 1
  done
  return 1
}

if [[ ! -L /run/systemd/units/invocation:systemd-timesyncd.service ]] && ! pgrep -x 'chronyd|ntpd' >/dev/null; then
  echo 'no time daemon runs on it'
elif ! has_synchronised; then
  echo 'its time daemon reaches no server'
fi
# The verdict compares the two clocks.
((CLOCK_SKEW < 2)) || echo "its clock and the controller's differ by $CLOCK_SKEW s"
