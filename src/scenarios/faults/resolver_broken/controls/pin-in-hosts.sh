# shellcheck shell=bash
awk '/\.internal = / { print $3, $1 }' "/etc/$SERVICE.conf" >>/etc/hosts
