# shellcheck shell=bash
absent "$FILE" "$BANNER"
sshd_takes_drop_ins
sshd -T | grep -qix 'banner none' || echo 'its sshd already shows a banner'
