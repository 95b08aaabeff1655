# shellcheck shell=bash
# Shuts out the service along with everyone else.
chmod 600 "/etc/$SERVICE"/service.conf*
