writer:
  - write: {NOTES.md: "- `list` can print JSON.\n- TODO\n"}
    emit: draft.ready
  - write: {NOTES.md: "- `list` can print JSON.\n- An empty file no longer causes a crash.\n"}
    emit: draft.ready
  - write: {NOTES.md: "- `list --json` prints JSON.\n- An empty file no longer causes a crash.\n"}
    emit: draft.ready
