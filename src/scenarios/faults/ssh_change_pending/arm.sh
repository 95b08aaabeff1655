# shellcheck shell=bash
put site.conf "$SITE_FILE"
restart_sshd
mkdir -p "${EARLIER%/*}"
sshd -T >"$EARLIER"

put record.txt "$RECORD"
put notice.txt "$BANNER"
put drop-in.conf "$FILE"
if [[ $CAUSE == pasted-list ]]; then
  sed -i '/^Ciphers/d' "$SITE_FILE"
  sed -i '/^Ciphers/s/,/, /g' "$FILE"
else
  # Neither side is right alone: one has the old ciphers, which would win, and the other lacks a setting in force.
  sed -i '/^Ciphers/i <<<<<<< HEAD' "$SITE_FILE"
  printf '%s\n' ======= "# The ciphers are set in ${FILE##*/}." ">>>>>>> change-$TICKET" >>"$SITE_FILE"
fi
# Days apart, so that a wrong clock cannot change which is newer.
touch --date '3 days ago' /run/sshd.pid "$EARLIER"
touch --date '2 days ago' "$FILE" "$SITE_FILE" "$BANNER" "$RECORD"
