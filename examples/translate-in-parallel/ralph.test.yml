defaults:
  payloads:
    languages.listed: [fr, de]

cases:
  - name: only the wrong translation is redone
    replies:
      placeholder@de: [text.wrong, language.done]
    expect:
      never: [text.wrong@fr]
      shown: {translator@de: text/de.txt}
      turns: 4

  - name: one failure does not stop the others
    replies:
      placeholder@fr: text.wrong
      report: {exit: 1}
    expect:
      trace: [..., language.done@de, ..., translator.exhausted@fr, languages.done, report.failed]
      shown: {report: "Not translated: fr"}
      ending: failed

  - name: a list that breaks the schema goes back to the planner
    steps:
      - planner: {languages.listed: [French]}
    expect:
      shown: {planner: breaks its schema}
