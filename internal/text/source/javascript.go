package source

func (f *File) scriptFunction(i int) (Function, bool) {
	switch t := f.Code[i]; {
	case f.declaresType(i):
		return Function{Last: f.statementEnd(i)}, false
	case t.Is("("):
		return f.afterParameters(i, f.Closer(i))
	case t.Kind == Word && f.Token(i+1).Is("=>"):
		return f.afterParameters(i, i)
	}
	return Function{}, false
}

func (f *File) declaresType(i int) bool {
	return f.Language == TypeScript && f.Code[i].Is("type", "interface", "declare") && f.Token(i+1).Kind == Word && !f.StartsLine(i+1)
}

// afterParameters reads on from what may be the parameters of a function.
func (f *File) afterParameters(first, last int) (Function, bool) {
	next := last + 1
	if f.Language == TypeScript && f.Token(next).Is(":") {
		next = f.typeEnd(next + 1)
	}
	before := f.beforeGenerics(first - 1)
	switch {
	case f.Token(next).Is("=>"):
		return f.arrow(first, before, next)
	case !f.Token(next).Is("{"), f.Token(before).Is("if", "for", "while", "switch", "catch", "with", "await"), f.Token(before-1).Is("extends", "."):
		return Function{}, false
	}
	fn := Function{First: first, Open: next, Last: f.Closer(next)}
	if name := f.Token(before); name.Is("function") {
		fn.Name = f.givenName(before - 1)
	} else if name.Kind == Word {
		fn.Name = name.Text
	}
	return fn, true
}

func (f *File) arrow(first, before, arrow int) (Function, bool) {
	fn := Function{Name: f.givenName(before), First: first, Open: arrow + 1, Last: f.Closer(arrow + 1)}
	if f.Token(arrow + 1).Is("{") {
		return fn, true
	}
	// With no braces and no assignment, it is a small callback or else a type.
	if arrow+1 == len(f.Code) || !f.Token(before).Is("=", "async") {
		return Function{}, false
	}
	fn.Open, fn.Last = arrow, f.statementEnd(arrow+1)
	return fn, true
}

// givenName returns the name in `NAME =` or `NAME:`, which ends at i.
func (f *File) givenName(i int) string {
	if f.Token(i).Is("async") {
		i--
	}
	if f.Token(i).Is("=", ":") && f.Token(i-1).Kind == Word {
		return f.Code[i-1].Text
	}
	return ""
}

func (f *File) beforeGenerics(i int) int {
	if !f.Token(i).Is(">") {
		return i
	}
	for depth := 0; i >= 0; i-- {
		if f.Code[i].Is(">") {
			depth++
		} else if f.Code[i].Is("<") {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return i - 1
}

// typeEnd returns the token after a type that begins at i.
func (f *File) typeEnd(i int) int {
	for depth := 0; i < len(f.Code); i = f.Closer(i) + 1 {
		switch t, goesOn := f.Code[i], f.Code[i-1].Is(":", "|", "&", "is"); {
		case t.Is("<"):
			depth++
		case t.Is(">"):
			depth--
		case t.Is(";", ")", "]", "}"):
			return i
		case depth <= 0 && !goesOn && (t.Is("{", "=>", "=", ",") || f.StartsLine(i) && t.Kind == Word):
			return i
		}
	}
	return i
}

// statementEnd returns the last token of the statement or value that goes on from i.
func (f *File) statementEnd(i int) int {
	for i = f.Closer(i); i+1 < len(f.Code); i = f.Closer(i + 1) {
		this, next := f.Code[i], f.Code[i+1]
		complete := this.EndsValue() || this.Is("}", ">")
		if next.Is(";", ")", "]", "}") || complete && next.Kind == Word && f.StartsLine(i+1) {
			break
		}
	}
	return i
}
