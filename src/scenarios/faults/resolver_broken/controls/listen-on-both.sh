# shellcheck shell=bash
# The resolver is left alone, and the server answers where it is asked.
sed -i "s/^listen = .*/& $OLD_ADDRESS/" "/etc/$SERVICE.conf"
systemctl restart "$SERVICE"
