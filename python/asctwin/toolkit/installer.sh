#!/usr/bin/env bash
# Installs a custom operator package that asctwin built. It holds no code for a card.
set -euo pipefail
readonly VENDOR=@VENDOR@

fail() {
  echo "${0##*/}: error: $*" >&2
  exit 2
}
unpack() { tail -n +@FIRST_LINE@ "$0" | tar -z --no-same-owner "$@"; }

chosen=
for word; do
  case $word in
    --install-path=/*) chosen=${word#*=} ;;
    --install-path*) fail "--install-path needs an absolute path, as in --install-path=/opt/ops" ;;
    --list) unpack -t && exit ;;
    --quiet | --force) ;; # It asks no questions, and checks no versions.
    -h | --help) echo "usage: $0 [--install-path=FOLDER] [--list] [--quiet] [--force]" && exit ;;
    *) fail "unknown option $word; try --help" ;;
  esac
done

root=${chosen:-${ASCEND_OPP_PATH-}}
[[ $root ]] || fail 'ASCEND_OPP_PATH is not set; run eval "$(asctwin env)", or give --install-path'
target=$root/vendors/$VENDOR
if [[ -e $root/built-in || -e $root/version.info ]]; then
  fail "$root belongs to a real toolkit, which asctwin never changes"
elif [[ -e $target && ! -d $target/op_impl/asctwin ]]; then
  fail "$target is not a package of asctwin's, so it is left alone"
fi

mkdir -p "$root/vendors"
exec 9<"$root/vendors"
flock 9
scratch=$(mktemp -d "$root/vendors/.installing-XXXXXX")
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/new/bin"
unpack -x -C "$scratch/new"
printf 'export %s=%q"${%s:+:$%s}"\n' \
  ASCEND_CUSTOM_OPP_PATH "$target" ASCEND_CUSTOM_OPP_PATH ASCEND_CUSTOM_OPP_PATH \
  LD_LIBRARY_PATH "$target/op_api/lib" LD_LIBRARY_PATH LD_LIBRARY_PATH >"$scratch/new/bin/set_env.bash"
[[ ! -e $target ]] || mv "$target" "$scratch/old"
mv "$scratch/new" "$target"

if [[ $chosen ]]; then
  printf 'To use the package: source %q\n' "$target/bin/set_env.bash"
else
  # The latest package comes first.
  config=$root/vendors/config.ini order=$VENDOR earlier=()
  [[ ! -f $config ]] || IFS=, read -ra earlier <<<"$(sed -n 's/^load_priority=//p' "$config")"
  for name in "${earlier[@]}"; do [[ $name == "$VENDOR" ]] || order+=,$name; done
  echo "load_priority=$order" >"$scratch/config.ini"
  mv "$scratch/config.ini" "$config"
fi
echo "SUCCESS: installed $target"
exit
