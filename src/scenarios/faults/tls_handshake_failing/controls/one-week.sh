# shellcheck shell=bash
cd "/var/lib/$SERVICE/tls" || exit
"$CA/issue" "$NAME" key.pem 7 >cert.pem
cp "$CA/issuing.pem" chain.pem
systemctl restart "$SERVICE"
