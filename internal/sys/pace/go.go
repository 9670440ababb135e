package pace

var idle = make(chan func())

// Go is the go statement, for what every turn does. It uses a goroutine that has
// finished earlier work if there is one, since a new one must grow its stack again.
// Those goroutines never end, so it cannot be called in a synctest bubble.
func Go(do func()) {
	select {
	case idle <- do:
	default:
		go func() {
			for ; ; do = <-idle {
				do()
			}
		}()
	}
}
