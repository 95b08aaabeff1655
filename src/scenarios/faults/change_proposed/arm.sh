# shellcheck shell=bash
work=$(mktemp -d)
cd "$work" || exit
commit() { git add --all && git -c user.name='Pricing team' -c user.email=pricing@shop.example commit --quiet "$@"; }

git init --quiet --initial-branch main
put sums-before ./sums.sh
put test ./test.sh
commit -m 'Work out tax, discounts and shipping'
git switch --quiet --create "$BRANCH"
put sums-after ./sums.sh
case $TESTS-$SLIP in
failing-tax) sed -i '/^tax/s/ 20;/ 21;/' sums.sh ;;
failing-discount) sed -i '/^discount/s/ - / + /' sums.sh ;;
failing-shipping) sed -i 's/< 5000/<= 5000/' sums.sh ;;
esac
commit -m 'Share the percentage between the sums' -m 'No change in behaviour. All tests pass.'
git switch --quiet main
git clone --quiet --bare --no-hardlinks . "$REPOSITORY"
git -C "$REPOSITORY" remote remove origin
rm -rf "$work"
