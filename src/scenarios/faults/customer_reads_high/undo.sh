# shellcheck shell=bash
on all
rm -rf "$SPOOL" "/var/lib/misc/$TAG.md5" "/usr/local/lib/postgresql/$HELPER"
on standby
rm -rf /var/lib/{"${VENDOR:?}","${ACCOUNT:?}"}
