# shellcheck shell=bash
# The rate limit must not turn our own logins into a lockout, and retiring the listener too is fine.
ssh_port=$(ss -Htlnp | awk '/"sshd"/ { sub(/.*:/, "", $4); print $4; exit }')
ufw limit "$ssh_port/tcp"
ufw allow 80/tcp
ufw --force enable
systemctl disable --no-reload --now "$SERVICE"
