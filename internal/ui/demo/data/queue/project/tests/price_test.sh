test_cake_costs_300() { expect 300 sh price.sh cake; }
