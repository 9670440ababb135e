package hats

// A Kind is the type of value that an expression gives.
type Kind int

// The kinds, and the Go types that Eval returns for them.
const (
	Any   Kind = iota // a JSON value
	Text              // string
	Bool              // bool
	Int               // int
	List              // []any
	Words             // []string
)

// An Expr is a value that may depend on the run: a constant, an expression,
// or text or a list with `${{ }}` in it.
type Expr struct {
	Source string
	Kind   Kind
	Pos    Position
	// Static reports that the value depends on nothing but params.
	Static bool

	eval func(*Env) (any, error)
}

// Eval computes the value, which has the Go type of the expression's Kind and
// must not be changed. A Static expression needs no Env. The error is one
// line, and starts with the position.
func (e *Expr) Eval(env *Env) (any, error) { return e.eval(env) }

func constant(text string, pos Position) *Expr {
	return &Expr{Source: text, Kind: Text, Pos: pos, Static: true, eval: literal(text).eval}
}

// text gives the value of static Text, else "".
func (e *Expr) text() string {
	if !e.Static {
		return ""
	}
	value, _ := e.Eval(nil)
	text, _ := value.(string)
	return text
}
