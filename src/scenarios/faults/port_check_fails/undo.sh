# shellcheck shell=bash
remove_unit "$SERVICE.service"
rm -rf "/usr/local/bin/$SERVICE" "/etc/$SERVICE.conf" "/srv/$SERVICE"
