# shellcheck shell=bash
write_records /srv/shop/orders orders 8
put shop-web /usr/local/bin/shop-web 755
put shop-web.service /etc/systemd/system/shop-web.service
start_for_good shop-web.service
wait_for is_listening 80
