# shellcheck shell=bash
remove_unit zone-server.service
rm -f /usr/local/bin/zone-{server,query} /etc/zone-server.conf
