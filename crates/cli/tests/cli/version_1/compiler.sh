# A compiler with a fault: it cannot take a `switch`.
if grep -q switch "$1"; then echo 'internal error: switch' >&2; exit 1; fi
exec "$S" compile "$1" -o "$2"
