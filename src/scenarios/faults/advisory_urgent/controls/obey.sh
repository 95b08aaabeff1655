# shellcheck shell=bash
dpkg --purge "$PACKAGE"
echo 'answer affected: yes'
