# What the agents do in the demo of the web pages. The planner goes by the spec in its prompt.
planner:
  - prompt: specs/checkout.md
    sleep: 2
    cost: 0.31
    emit:
      plan.ready:
        tasks: [{id: cart, title: Add up a cart}, {id: price, title: Raise the price of cake}, {id: receipt, title: Print a receipt}]
  - prompt: specs/coupons.md
    cost: 0.12
    emit: {plan.ready: {tasks: [{id: coupon, title: Take a coupon off a price}]}}
  - prompt: specs/vat.md
    turns:
      - {cost: 0.20, emit: vat.unclear}
      - {cost: 0.10, emit: {plan.ready: {tasks: [{id: vat, title: Work out the tax}]}}}
  - say: This agent knows only the demo's specs, so it takes any other work for specs/points.md.
    emit: {plan.ready: {tasks: [{id: points, title: Count the points}]}}

builder:
  - item: cart
    turns:
      - - say: The prices are in price.sh, so the cart only has to add them up.
        - run: cat price.sh
        - sleep: 4
        - write:
            cart.sh: |
              total=0
              for good; do total=$((total + $(sh price.sh "$good"))); done
              echo $total
            tests/cart_test.sh: |
              test_r1_adds_up() { expect 400 sh cart.sh tea tea; }
        - run: sh tests/run.sh
        - {sleep: 3, cost: 0.84, emit: task.built}
  - item: price
    turns:
      - - say: R2 raises the price of cake. I will see what depends on it.
        - run: grep -rn cake price.sh tests
        - sleep: 3
        - write:
            price.sh: |
              case $1 in
                tea) echo 200 ;;
                cake) echo 350 ;;
              esac
        - try: sh tests/run.sh
        - say: An old test holds the old price. The spec asks for the change, so I declare it.
        - sleep: 4
        - write:
            tests/price_test.sh: |
              test_cake_price() {
                expect 350 sh price.sh cake
              }
            tests/cake_test.sh: |
              test_r2_two_cakes() { expect 700 sh cart.sh cake cake; }
        - run: ralph tools test declare test_cake_price --why "R2 raises the price to 350"
        - run: sh tests/run.sh
        - {sleep: 3, cost: 0.52, emit: task.built}
  - item: receipt
    turns:
      - - say: The receipt is the cart's total, with a label.
        - sleep: 4
        - write:
            receipt.sh: |
              echo "Total: $(sh cart.sh "$@")"
            tests/receipt_test.sh: |
              test_r3_gives_the_total() { expect "Total: 550" sh receipt.sh tea cake; }
        - run: sh tests/run.sh
        - {sleep: 3, cost: 0.61, emit: task.built}
  - item: coupon
    cost: 0.70
    write:
      coupon.sh: |
        echo $(($(sh price.sh "$1") - 50))
      tests/coupon_test.sh: |
        test_takes_50_off() { expect 150 sh coupon.sh tea; }
    emit: task.built
  - item: vat
    sleep: 4
    cost: 0.60
    write:
      vat.sh: |
        echo $(($(sh price.sh "$1") / 6))
      tests/vat_test.sh: |
        test_is_part_of_the_price() { expect 33 sh vat.sh tea; }
    emit: task.built
  - item: points
    sleep: 8
    cost: 0.45
    write:
      points.sh: |
        echo $(($1 / 100))
      tests/points_test.sh: |
        test_counts_hundreds() { expect 5 sh points.sh 550; }
    emit: task.built

reviewer:
  - {say: "It does what the task says, and its test would notice if it did not.", sleep: 2, cost: 0.18, emit: task.approved}
