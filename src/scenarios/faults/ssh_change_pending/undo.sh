# shellcheck shell=bash
rm -f "$FILE" "$SITE_FILE" "$BANNER" "$RECORD" "$EARLIER"
# A restart that failed may have used up the unit's tries.
systemctl reset-failed ssh.service
restart_sshd
