# shellcheck shell=bash
# Breaks the host. It runs as root, and put writes a template of files/.
put service.conf "/etc/$SERVICE/service.conf" 644
put service.conf "/etc/$SERVICE/service.conf.old" 644
