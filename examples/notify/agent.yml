writer:
  - write: {NOTES.md: "Faster, and with fewer bugs.\n"}
    emit: notes.written
