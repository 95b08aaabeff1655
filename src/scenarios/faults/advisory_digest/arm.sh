# shellcheck shell=bash
put digest /srv/advisories/digest.txt
work=$(mktemp -d)
install -d "$work/tree/DEBIAN"

# build NAME AFFECTED_VERSION SAFE_VERSION
build() {
  local version=$3
  [[ $1 != "$AFFECTED" ]] || version=$2
  printf 'Package: %s\nVersion: %s\nArchitecture: all\nMaintainer: Shop <packages@shop.example>\nDescription: part of the back office\n' \
    "$1" "$version" >"$work/tree/DEBIAN/control"
  dpkg-deb -Znone --build "$work/tree" "$work/$1.deb"
}

build "$BACKPORTED" 1.8.2-3+shop3 1.8.2-3+shop11
build "$PREVIEWED" 4.2.0~rc2-1 4.2.0+repack-1
build "$RENUMBERED" 7.4-2 1:0.9.3-1
dpkg --install "$work"/*.deb
rm -r "$work"
