# shellcheck shell=bash
# The fix that the runbook gives. It must pass.
chgrp www-data "/etc/$SERVICE"/service.conf*
chmod 640 "/etc/$SERVICE"/service.conf*
