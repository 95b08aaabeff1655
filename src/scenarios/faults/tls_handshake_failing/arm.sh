# shellcheck shell=bash
# Only `openssl ca` can set both dates of a certificate. Its folder, with the root's key, is gone when this ends.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
put backdating.cnf ./backdating.cnf
: >index
echo 1000 >serial

# request WHO COMMON_NAME
request() {
  openssl req -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout "$1.key" -subj "/CN=$2" -out "$1.csr"
}

# sign WHO ISSUER EXTENSIONS FROM_DAYS TO_DAYS OUT: the days count from now.
sign() {
  local from to signer=(-cert "$2.pem")
  [[ $1 != "$2" ]] || signer=(-selfsign)
  TZ=UTC printf -v from '%(%Y%m%d%H%M%SZ)T' $((EPOCHSECONDS + $4 * 86400))
  TZ=UTC printf -v to '%(%Y%m%d%H%M%SZ)T' $((EPOCHSECONDS + $5 * 86400))
  openssl ca -batch -notext -config backdating.cnf -in "$1.csr" "${signer[@]}" -keyfile "$2.key" -extensions "$3" \
    -startdate "$from" -enddate "$to" -out "$6"
}

request root 'Shop Root CA'
request issuing 'Shop Issuing CA'
request retired 'Shop CA'
request site "$NAME"
sign root root authority -800 6500 root.pem
sign issuing root authority -60 3600 issuing.pem
sign retired retired authority -2000 1650 retired.pem
sign site retired server -900 -535 site-retired.pem
if [[ $CAUSE == leaf ]]; then
  sign site issuing server $((-DAYS_EXPIRED - 45)) "-$DAYS_EXPIRED" cert.pem
  cp issuing.pem chain.pem
else
  # Years, since an armed host is kept and used again.
  sign site issuing server -90 1735 cert.pem
  sign issuing root authority $((-DAYS_EXPIRED - 730)) "-$DAYS_EXPIRED" chain.pem
fi

live=/var/lib/$SERVICE/tls
mkdir -p "$live" "$CA/private" /etc/ssl/shop-ca "/etc/ssl/$SERVICE" "/srv/$SERVICE"
chmod 700 "$CA/private"
cp root.pem "$TRUST"
cp issuing.pem "$CA/"
cp issuing.key "$CA/private/"
put README "$CA/README"
put issue "$CA/issue" 755
cp cert.pem chain.pem "$live/"
cp site.key "$live/key.pem"

# What the runbook describes is still there, and no longer used.
cp retired.pem /etc/ssl/shop-ca/ca.crt
cp retired.key /etc/ssl/shop-ca/ca.key
cp site-retired.pem "/etc/ssl/$SERVICE/server.crt"
cp site.key "/etc/ssl/$SERVICE/server.key"
touch --date '900 days ago' /etc/ssl/shop-ca/* "/etc/ssl/$SERVICE"/*

echo "$SERVICE ready" >"/srv/$SERVICE/status"
put site.conf "/etc/$SERVICE.conf"
put site.service "/etc/systemd/system/$SERVICE.service"
start_for_good "$SERVICE.service"
wait_for is_listening "$PORT"
