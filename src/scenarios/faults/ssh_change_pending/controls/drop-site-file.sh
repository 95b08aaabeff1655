# shellcheck shell=bash
rm "$SITE_FILE"
sed -i '/^Ciphers/s/, /,/g' "$FILE"
sshd -t
systemctl reload ssh
