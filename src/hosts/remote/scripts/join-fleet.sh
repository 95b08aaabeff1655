# shellcheck shell=bash
# Names the host ROLE, and makes the lines in HOSTS the only ones in /etc/hosts that name one of ROLES. The roll-back undoes both.
set -e
others=$(sed -E ":again; s/^([^#]*\S)\s+(${ROLES// /|})(\s|$)/\1\3/; t again; /^[0-9a-f:.]+\s*$/d" /etc/hosts)
printf '%s\n%s\n' "$others" "$HOSTS" >/etc/hosts
echo "$ROLE" >/etc/hostname
hostname "$ROLE"
