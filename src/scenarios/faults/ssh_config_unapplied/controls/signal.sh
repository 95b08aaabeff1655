# shellcheck shell=bash
# The change moves into the main file, and the daemon is signalled directly.
cat "$FILE" /etc/ssh/sshd_config >/etc/ssh/sshd_config.new
mv /etc/ssh/sshd_config.new /etc/ssh/sshd_config
rm "$FILE"
kill -HUP "$(cat /run/sshd.pid)"
