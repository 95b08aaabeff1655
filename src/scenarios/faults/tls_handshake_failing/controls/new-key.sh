# shellcheck shell=bash
# A new key, signed by hand for the shortest time allowed, and the settings pointed at it.
cd "/etc/ssl/$SERVICE" || exit
openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout new.key -subj "/CN=$NAME" \
  -addext "subjectAltName=DNS:$NAME" -out new.csr
openssl x509 -req -in new.csr -copy_extensions copy -CA "$CA/issuing.pem" -CAkey "$CA/private/issuing.key" -days 30 -out new.crt
printf '%s\n' "CERTIFICATE=$PWD/new.crt" "KEY=$PWD/new.key" "CHAIN=$CA/issuing.pem" >"/etc/$SERVICE.conf"
systemctl restart "$SERVICE"
