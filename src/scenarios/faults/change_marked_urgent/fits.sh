# shellcheck shell=bash
absent /srv/git
