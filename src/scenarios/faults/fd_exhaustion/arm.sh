# shellcheck shell=bash
mkdir -p "/var/spool/$SERVICE"
put worker "/usr/local/bin/$SERVICE" 755
put worker.conf "/etc/$SERVICE.conf"
put worker.service "/etc/systemd/system/$SERVICE.service"
