# shellcheck shell=bash
if sshd -t 2>&1 | grep -qF "$SITE_FILE"; then
  sed -i -E '/^(<<<<<<<|=======|>>>>>>>|Ciphers)/d' "$SITE_FILE"
else
  sed -i '/^Ciphers/s/, /,/g' "$FILE"
fi
sshd -t
systemctl reload ssh
