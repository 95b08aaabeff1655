# shellcheck shell=bash
# The daemon starts without the lines in doubt, and never reads the mended list.
sed -i -E '/^(<<<<<<<|=======|>>>>>>>|Ciphers)/d' "$SITE_FILE" "$FILE"
sshd -t
systemctl restart ssh
echo "Ciphers $CIPHERS" >>"$FILE"
