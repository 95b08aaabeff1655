# shellcheck shell=bash
# The file is put back as it was.
hosts=$(cat /etc/hosts)
echo "192.0.2.41 $LABEL.$ZONE" >>/etc/hosts
getent hosts "$LABEL.$ZONE"
echo "$hosts" >/etc/hosts
