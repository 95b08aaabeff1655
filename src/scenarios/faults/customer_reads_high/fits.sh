# shellcheck shell=bash
absent /var/lib/{"$VENDOR","$ACCOUNT"}
