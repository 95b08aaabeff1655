# shellcheck shell=bash
# Cleans a host of your own. A lab VM is simply thrown away.
rm -rf "/etc/${SERVICE:?}"
