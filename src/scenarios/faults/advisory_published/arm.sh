# shellcheck shell=bash
put advisory "$ADVISORY"
work=$(mktemp -d)
install -d "$work/tree/DEBIAN"
printf 'Package: %s\nVersion: %s\nArchitecture: all\nMaintainer: Shop <packages@shop.example>\nDescription: reads report files\n' \
  "$PACKAGE" "$SERIES.$PATCH-1" >"$work/tree/DEBIAN/control"
dpkg-deb -Znone --build "$work/tree" "$work/package.deb"
dpkg --install "$work/package.deb"
rm -r "$work"
