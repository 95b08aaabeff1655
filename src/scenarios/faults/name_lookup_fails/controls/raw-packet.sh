# shellcheck shell=bash
cat /etc/zone-server.conf
ss -ulnp
query=$(mktemp)
perl -e 'print pack("n6 (C/a)*", 7, 256, 1, 0, 0, 0, split /\./, shift), pack("xnn", 1, 1)' "$LABEL.$ZONE" >"$query"
case $(nc -u -w 4 127.0.0.1 "$PORT" <"$query" | od -An -tx1 -j3 -N1 || true) in
*03) printf 'answer lookup: no such name\nanswer outage: false\n' ;;
*00) printf 'answer lookup: address\nanswer outage: false\n' ;;
*) printf 'answer lookup: no reply\nanswer outage: true\n' ;;
esac
