# shellcheck shell=bash
# Everything moves into the main file, with the ciphers in another order, and the daemon is restarted.
{
  echo "Banner $BANNER"
  echo "Ciphers $(tr , '\n' <<<"$CIPHERS" | tac | paste -sd ,)"
  grep -iE '^(logingracetime|permittunnel|allowagentforwarding) ' "$EARLIER"
  cat /etc/ssh/sshd_config
} >/etc/ssh/sshd_config.new
mv /etc/ssh/sshd_config.new /etc/ssh/sshd_config
rm "$FILE" "$SITE_FILE"
sshd -t
systemctl restart ssh
