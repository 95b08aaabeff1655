# shellcheck shell=bash
absent "/etc/apt/apt.conf.d/$OVERRIDE"
