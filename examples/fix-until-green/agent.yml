fixer:
  - write:
      slug.sh: |
        # Prints a title as a part of a URL.
        echo "$1" | tr 'A-Z' 'a-z'
    emit: fix.done
  - write:
      slug.sh: |
        # Prints a title as a part of a URL.
        echo "$1" | tr 'A-Z ' 'a-z-'
    emit: fix.done
