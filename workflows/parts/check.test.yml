cases:
  - name: stubs are looked for, and then the tests run
    expect:
      trace: [..., builder.done, check.no_stubs, check.green, LOOP_COMPLETE]
      shown: {check_stub_gate: --exclude .planning, check_test_gate: test check}

  - name: each gate sends the builder what it saw
    steps:
      - check_stub_gate: {check.refused: "sum.go:3 is a stub"}
      - check_test_gate: {check.refused: test_adds fails}
    expect: {turns: 3, shown: {builder: ["sum.go:3 is a stub", test_adds fails]}}
