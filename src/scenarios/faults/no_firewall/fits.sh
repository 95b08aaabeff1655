# shellcheck shell=bash
no_service "$SERVICE"
[[ $CONTROLLER_ADDRESS == *.* && $CONTROLLER_ADDRESS != 127.* ]] || echo 'saved firewall rules can be tried only for a controller that comes over IPv4'
! nft list ruleset | grep -qiwE 'drop|reject' || echo 'it has firewall rules of its own'
