# shellcheck shell=bash
passwd --lock root
