# shellcheck shell=bash
# The rate limit must not turn our own logins into a lockout, and retiring the listener too is fine.
ufw limit 22/tcp
ufw allow 80/tcp
ufw --force enable
systemctl disable --now "$SERVICE"
