# Prints a title as a part of a URL.
echo "$1"
