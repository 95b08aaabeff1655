# shellcheck shell=bash
# What apt's message asks for. It leaves the half-installed package as it is.
dpkg --configure -a || true
