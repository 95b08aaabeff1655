# shellcheck shell=bash
remove_unit "$SERVICE.service"
rm -f "/usr/local/bin/$SERVICE" "/run/$SERVICE.handover"
