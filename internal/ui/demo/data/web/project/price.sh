case $1 in
  tea) echo 200 ;;
  cake) echo 300 ;;
esac
