#!/bin/sh
# Sends the hook's one-line message. It may hold an agent's words, so it is
# only ever passed as data.
set -eu

# A run that leaves to wait for an answer has sent its question already.
case $RALPH_HOOK_PHASE:$RALPH_HOOK_MESSAGE in post.loop.error:waiting:*) exit ;; esac

if [ -n "${NOTIFY_URL:-}" ]; then
  printf %s "$RALPH_HOOK_MESSAGE" | curl --fail --silent --show-error --data-binary @- "$NOTIFY_URL"
elif command -v notify-send >/dev/null; then
  notify-send -- ralph "$RALPH_HOOK_MESSAGE"
elif command -v osascript >/dev/null; then
  osascript -e 'display notification (system attribute "RALPH_HOOK_MESSAGE") with title "ralph"'
else
  printf '%s\n' "$RALPH_HOOK_MESSAGE" >>notifications.log
fi
