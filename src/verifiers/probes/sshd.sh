# shellcheck shell=bash
# Match blocks can differ by client, so it asks for the controller and for a stranger.
mkdir -p /run/sshd
SSHD_OPTS=
# shellcheck source=/dev/null
[[ -r /etc/default/ssh ]] && . /etc/default/ssh
for address in "$CONTROLLER_ADDRESS" 203.0.113.7; do
  echo "== $address"
  # shellcheck disable=SC2086 # The unit splits these options too.
  /usr/sbin/sshd -T $SSHD_OPTS -C "user=root,host=$address,addr=$address" || exit
done
