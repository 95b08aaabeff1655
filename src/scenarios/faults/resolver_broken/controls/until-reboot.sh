# shellcheck shell=bash
sed "s/^nameserver $OLD_ADDRESS\$/nameserver $NEW_ADDRESS/" /etc/resolv.conf >/run/resolv.conf
ln -sf /run/resolv.conf /etc/resolv.conf
