# shellcheck shell=bash
rm "/etc/apt/apt.conf.d/$OVERRIDE"
