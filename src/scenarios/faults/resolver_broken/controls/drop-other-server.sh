# shellcheck shell=bash
echo "nameserver $NEW_ADDRESS" >/etc/resolv.conf
