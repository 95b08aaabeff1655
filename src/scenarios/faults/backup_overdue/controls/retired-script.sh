# shellcheck shell=bash
# The runbook, to the letter.
sed -i 's/^# *//' /etc/cron.d/backup-ledgers
backup-ledgers
