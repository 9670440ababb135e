planner:
  - emit: {languages.listed: [fr, de, es]}
translator:
  - item: fr
    write: {text/fr.txt: "Bonjour, {name} !\n"}
    emit: text.written
  - item: de
    turns:
      - {write: {text/de.txt: "Hallo, {Name}!\n"}, emit: text.written}
      - {write: {text/de.txt: "Hallo, {name}!\n"}, emit: text.written}
  - item: es
    write: {text/es.txt: "¡Hola, {name}!\n"}
    emit: text.written
