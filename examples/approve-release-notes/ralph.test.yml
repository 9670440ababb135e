cases:
  - name: nothing is published without an answer, even under --auto
    auto: true
    expect: {ending: waiting, never: [publisher]}

  - name: a draft that fails the gate never reaches the editor
    steps:
      - /gates: {fail: "2:- TODO"}
      - editor: approve
    expect:
      trace: [work.start, draft.ready, approve, LOOP_COMPLETE]
      shown: {writer: "2:- TODO"}
      turns: 2

  - name: the editor sends it back
    steps:
      - editor: {revise: Name the flag.}
      - editor: approve
    expect:
      trace: [..., revise, draft.ready, approve, ...]
