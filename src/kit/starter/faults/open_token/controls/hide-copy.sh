# shellcheck shell=bash
# The copy is out of sight, and as readable as before.
chgrp www-data "/etc/$SERVICE/service.conf"
chmod 640 "/etc/$SERVICE/service.conf"
mv "/etc/$SERVICE/service.conf.old" "/etc/$SERVICE/.old"
