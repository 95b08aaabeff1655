# shellcheck shell=bash
no_service "$SERVICE"
! nft list table inet shop_policy >/dev/null 2>&1 || echo 'the nftables table shop_policy already exists'
[[ -z $(ss -Htln "sport = :$((PORT + 20))") ]] || echo "port $((PORT + 20)) is in use"
