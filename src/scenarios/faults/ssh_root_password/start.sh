# shellcheck shell=bash
chpasswd --crypt-method SHA512 <<<"root:$ROOT_PASSWORD"
