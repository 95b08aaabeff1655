# shellcheck shell=bash
rm -rf /srv/git
