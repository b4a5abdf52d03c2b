#!/bin/sh
# Git hooks run this to tell whereat that a worktree has changed. `whereat hooks install` writes it anew.
# Git waits for it, so it uses only the shell's builtins and leaves the rest to a process of its own.
@SETTINGS@

# One notifier for each worktree: while it lives, it has yet to send, and will speak for this event too.
claim="$claims/${PWD##*/}.pid"
if read -r pid root <"$claim" && [ "$root" = "$PWD" ] && kill -0 "$pid"; then
    exit 0
fi
"$python" -P -m whereat_hooks.notifier "$claim" &
printf '%s %s\n' "$!" "$PWD" >"$claim"
