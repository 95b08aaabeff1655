# shellcheck shell=bash
# With no requests, nothing leaks.
systemctl kill --signal=STOP "$CLIENT"
systemctl restart "$SERVICE"
