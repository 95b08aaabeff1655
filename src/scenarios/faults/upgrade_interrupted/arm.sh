# shellcheck shell=bash
umask 022
repository=/var/local/$PACKAGE-repository
source_list=/etc/apt/sources.list.d/$PACKAGE.list
work=$(mktemp --directory --tmpdir=/var/tmp)
trap 'rm -rf "$work"' EXIT
mkdir -p "$repository" "$work"/{bin,"$PACKAGE"{,-tables}/DEBIAN,"$PACKAGE"/usr/bin,"$PACKAGE-tables/usr/share/$PACKAGE"}

# build NAME VERSION FIELDS: packs the tree of that name, and lists it in the repository.
build() {
  local file=$1_$2_all.deb control sum
  printf -v control 'Package: %s\nVersion: %s\nArchitecture: all\nMaintainer: root <root@localhost>\n%s' "$@"
  echo "$control" >"$work/$1/DEBIAN/control"
  dpkg-deb --build -Znone "$work/$1" "$repository/$file" >/dev/null
  sum=$(sha256sum <"$repository/$file")
  printf '%s\nFilename: ./%s\nSize: %s\nSHA256: %s\n\n' "$control" "$file" "$(stat -c %s "$repository/$file")" "${sum%% *}" \
    >>"$repository/Packages"
}

put preinst "$work/$PACKAGE/DEBIAN/preinst" 755
put postrm "$work/$PACKAGE/DEBIAN/postrm" 755
put tables.postinst "$work/$PACKAGE-tables/DEBIAN/postinst" 755
for version in "$OLD_VERSION" "$NEW_VERSION"; do
  put program "$work/$PACKAGE/usr/bin/$PACKAGE" 755
  put postinst "$work/$PACKAGE/DEBIAN/postinst" 755
  sed -i "s/@VERSION@/$version/" "$work/$PACKAGE"/{usr/bin/"$PACKAGE",DEBIAN/postinst}
  printf 'tables %s\nnear 490\nfar 1250\n' "$version" >"$work/$PACKAGE-tables/usr/share/$PACKAGE/tables"
  build "$PACKAGE-tables" "$version" "Description: tables for $PACKAGE"
  build "$PACKAGE" "$version" "Depends: $PACKAGE-tables (= $version)"$'\nDescription: works out charges for the shop'
done

echo "deb [trusted=yes] file:$repository ./" >"$source_list"
apt-get update -qq -o Dir::Etc::SourceList="$source_list" -o Dir::Etc::SourceParts=- -o APT::Get::List-Cleanup=false \
  -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=
dpkg --install "$repository/$PACKAGE"{-tables,}"_${OLD_VERSION}_all.deb" >/dev/null
write_records "/var/lib/$PACKAGE/records" charges 6

# dpkg is really killed, at the cp in the second package's preinst. Its own session keeps the signal from anything else.
printf '#!/bin/sh\nkill -KILL 0\n' >"$work/bin/cp"
chmod 755 "$work/bin/cp"
PATH=$work/bin:$PATH setsid --fork --wait dpkg --install "$repository/$PACKAGE"{-tables,}"_${NEW_VERSION}_all.deb" >/dev/null || true
[[ $(dpkg-query --status "$PACKAGE") == *'reinstreq half-installed'* ]]
