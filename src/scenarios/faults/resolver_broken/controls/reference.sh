# shellcheck shell=bash
sed -i "s/^nameserver $OLD_ADDRESS\$/nameserver $NEW_ADDRESS/" /etc/resolv.conf
