# What the agent does in the queue's demo, by the spec in its prompt.
builder:
  - prompt: specs/cart.md
    sleep: 2
    cost: 1.10
    write:
      cart.sh: |
        total=0
        for good; do total=$((total + $(sh price.sh "$good"))); done
        echo $total
      tests/cart_test.sh: |
        test_adds_up() { expect 500 sh cart.sh tea cake; }
    emit: LOOP_COMPLETE

  - prompt: specs/receipt.md
    sleep: 2
    cost: 0.80
    write:
      receipt.sh: |
        echo "Total: $(sh cart.sh "$@")"
      tests/receipt_test.sh: |
        test_gives_the_total() { expect "Total: 500" sh receipt.sh tea cake; }
    emit: LOOP_COMPLETE

  - prompt: specs/discount.md
    turns:
      # The first try gives everybody the discount.
      - sleep: 3
        cost: 1.30
        write:
          price.sh: |
            case $1 in
              tea) echo 180 ;;
              cake) echo 270 ;;
            esac
          discount.sh: |
            sh price.sh "$1"
          tests/discount_test.sh: |
            test_members_pay_less() { expect 270 sh discount.sh cake; }
        emit: LOOP_COMPLETE
      - cost: 0.40
        run: git checkout main price.sh
        write:
          discount.sh: |
            echo $(($(sh price.sh "$1") * 9 / 10))
        emit: LOOP_COMPLETE

  - prompt: specs/coupons.md
    cost: 0.70
    write:
      coupon.sh: |
        echo $(($(sh discount.sh "$1") - 50))
      tests/coupon_test.sh: |
        test_takes_50_off() { expect 220 sh coupon.sh cake; }
    emit: LOOP_COMPLETE

  - prompt: specs/vat.md
    turns:
      - {sleep: 1, cost: 0.20, emit: vat.unclear}
      - cost: 0.60
        write:
          vat.sh: |
            echo $(($(sh price.sh "$1") / 6))
          tests/vat_test.sh: |
            test_is_part_of_the_price() { expect 50 sh vat.sh cake; }
        emit: LOOP_COMPLETE
