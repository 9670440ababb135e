package backend

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

const claudeBudgetFlag = "--max-budget-usd"

// capClaude has claude stop itself at the end of the run's budget, unless the
// user has given it a lower one. It checks after each call of the model.
func capClaude(in *invocation, r Request) error {
	if own, given := numberAfter(claudeBudgetFlag, in.argv); r.BudgetUSD <= 0 || !in.genuine || given && own < r.BudgetUSD {
		return nil
	}
	// Rounded up, so that a turn which stops has reached the run's limit too.
	in.argv = append(in.argv, claudeBudgetFlag, strconv.FormatFloat(math.Ceil(r.BudgetUSD*1e6)/1e6, 'f', -1, 64))
	return nil
}

func numberAfter(flag string, args []string) (number float64, given bool) {
	at := slices.IndexFunc(args, func(arg string) bool { return isFlag(arg, []string{flag}) })
	if at < 0 {
		return 0, false
	}
	_, value, joined := strings.Cut(args[at], "=")
	if !joined && at+1 < len(args) {
		value = args[at+1]
	}
	number, err := strconv.ParseFloat(value, 64)
	return number, err == nil
}
