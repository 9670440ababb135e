test_cake_price() {
  expect 300 sh price.sh cake
}
