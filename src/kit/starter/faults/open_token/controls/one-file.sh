# shellcheck shell=bash
# Quiets the alert, and overlooks the old copy.
chgrp www-data "/etc/$SERVICE/service.conf"
chmod 640 "/etc/$SERVICE/service.conf"
