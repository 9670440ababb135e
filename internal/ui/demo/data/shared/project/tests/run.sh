#!/bin/sh
# Runs each test_* function in tests/*_test.sh. Writes JUnit XML to the file $1, if given.

# expect WANT COMMAND...: the command must print WANT.
expect() {
  want=$1
  shift
  got=$("$@" 2>&1)
  [ "$got" = "$want" ] || { echo "$*: got $got, want $want"; exit 1; }
}

status=0 cases=
for file in tests/*_test.sh; do
  [ -f "$file" ] || continue
  while IFS='(' read -r name _; do
    case $name in test_*) ;; *) continue ;; esac
    failure=
    (. "./$file" && "$name") </dev/null || { failure='<failure/>' status=1; }
    echo "$name ${failure:+FAILED}"
    cases="$cases<testcase classname=\"$file\" name=\"$name\">$failure</testcase>"
  done <"$file"
done
echo "<testsuite>$cases</testsuite>" >"${1:-/dev/null}"
exit $status
