package source

// A Function has a body, and lies in no other. Its positions are indexes in File.Code.
type Function struct {
	// Name is "" for a function that has none.
	Name string
	// Open is the token before the body: a brace, a colon or an arrow.
	// Last is the closing brace, if there is one.
	First, Open, Last int
	// Results lists the types that a function of Go or Rust returns.
	Results []string
	// Header holds Python's decorators, or Rust's attributes and qualifiers.
	Header string
	// Class is the first line of the Python class that holds the function.
	Class string
}

// Functions lists a file's functions in order. It knows none in Other, or in a flat language.
func (f *File) Functions() []Function {
	switch f.Language {
	case Go:
		return f.goFunctions()
	case Python:
		return f.pythonFunctions()
	case JavaScript, TypeScript:
		return f.scan(f.scriptFunction)
	case Rust:
		return f.scan(f.rustFunction)
	case Shell:
		return f.scan(f.shellFunction)
	}
	return nil
}

// scan asks at each token outside a function whether one begins there. The
// answer may also name a later token to go on from.
func (f *File) scan(functionAt func(i int) (fn Function, found bool)) (all []Function) {
	for i := 0; i < len(f.Code); i++ {
		fn, found := functionAt(i)
		if found && fn.Last > fn.Open {
			all = append(all, fn)
		}
		i = max(i, fn.Last)
	}
	return all
}

// Body returns the code in a function, without its braces.
func (f *File) Body(fn Function) []Token {
	if f.Code[fn.Open].Is("{") {
		return f.Code[fn.Open+1 : fn.Last]
	}
	return f.Code[fn.Open+1 : fn.Last+1]
}

func (f *File) shellFunction(i int) (Function, bool) {
	open := i + 1
	if f.Token(open).Is("(") && f.Token(open+1).Is(")") {
		open += 2
	} else if !f.Token(i - 1).Is("function") {
		return Function{}, false
	}
	if f.Code[i].Kind != Word || !f.Token(open).Is("{") {
		return Function{}, false
	}
	return Function{Name: f.Code[i].Text, First: i, Open: open, Last: f.Closer(open)}, true
}
