#!/bin/sh
# Stands in for the bash that gemini runs each command with: see gemini.go.

set -f
rest= IFS=:
for dir in $PATH; do
	[ "$dir" = "${0%/*}" ] || rest=$rest:$dir
done
unset IFS
bash=$(PATH=${rest#:} command -v bash)
[ "$GEMINI_CLI" = 1 ] || exec "$bash" "$@" # no command of the agent's, but perhaps a wrapper
PATH=${rest#:}

for name in $GEMINI_CLI_RALPH_PACKED; do
	eval "export $name=\"\$GEMINI_CLI_$name\""
done

# gemini adds an empty core.hooksPath to git's settings. Under another name it does nothing.
i=${GIT_CONFIG_COUNT:-0}
while [ -n "$GEMINI_CLI_RALPH_HOOKS" ] && [ $((i -= 1)) -ge 0 ]; do
	if eval "[ \"\$GIT_CONFIG_KEY_$i=\$GIT_CONFIG_VALUE_$i\" = core.hooksPath= ]"; then
		export "GIT_CONFIG_KEY_$i=gemini.hooksPath"
		break
	fi
done

# A colour code counts as output, and gemini strips it before the model reads.
pulse() {
	trap 'kill $!; exit' TERM
	left=${GEMINI_CLI_RALPH_PATIENCE:-0}
	while [ $((left -= 5)) -ge 0 ]; do
		sleep 5 3>&- &
		wait $!
		printf '\033[0m' >&3
	done
}
pulse 3>&2 >/dev/null 2>&1 &
"$bash" "$@"
status=$?
kill $! 2>/dev/null
exit $status
