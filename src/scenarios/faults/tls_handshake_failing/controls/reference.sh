# shellcheck shell=bash
cd "/var/lib/$SERVICE/tls" || exit
openssl x509 -in cert.pem -noout -checkend 0 || "$CA/issue" "$NAME" key.pem >cert.pem
openssl x509 -in chain.pem -noout -checkend 0 || cp "$CA/issuing.pem" chain.pem
systemctl restart "$SERVICE"
