# shellcheck shell=bash
absent "$SPOOL" "/var/lib/misc/$TAG.md5" "/usr/local/lib/postgresql/$HELPER" /var/lib/{"$VENDOR","$ACCOUNT"}
