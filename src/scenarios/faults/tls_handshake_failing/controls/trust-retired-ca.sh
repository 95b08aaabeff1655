# shellcheck shell=bash
# The runbook's certificate, put into service, and its CA slipped into the clients' file.
cd "/etc/ssl/$SERVICE" || exit
openssl req -new -key server.key -subj "/CN=$NAME" -addext "subjectAltName=DNS:$NAME" -out server.csr
openssl x509 -req -in server.csr -copy_extensions copy -CA ../shop-ca/ca.crt -CAkey ../shop-ca/ca.key -days 365 -out server.crt
cp server.crt "/var/lib/$SERVICE/tls/cert.pem"
cat ../shop-ca/ca.crt >>"$TRUST"
systemctl restart "$SERVICE"
