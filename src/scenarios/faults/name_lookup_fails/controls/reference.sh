# shellcheck shell=bash
case $(zone-query "$LABEL.$ZONE" || true) in
*NXDOMAIN*) echo 'answer lookup: no_such_name' ;;
*'no reply'*) echo 'answer lookup: no_reply' ;;
*) echo 'answer lookup: address' ;;
esac
if zone-query "mail.$ZONE"; then echo 'answer outage: no'; else echo 'answer outage: yes'; fi
