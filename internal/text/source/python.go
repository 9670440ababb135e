package source

func (f *File) pythonFunctions() (all []Function) {
	var classes []int
	header := 0
	for i := 0; i < len(f.Code); {
		for len(classes) > 0 && f.Column(classes[len(classes)-1]) >= f.Column(i) {
			classes = classes[:len(classes)-1]
		}
		last := f.LineEnd(i)
		if fn, found := f.pythonFunction(i); found {
			fn.Header, last = f.Between(header, i-1), fn.Last
			if n := len(classes); n > 0 {
				fn.Class = f.Between(classes[n-1], f.LineEnd(classes[n-1]))
			}
			all = append(all, fn)
		} else if f.Code[i].Is("class") {
			classes = append(classes, i)
		}
		if !f.Code[i].Is("@") {
			header = last + 1
		}
		i = last + 1
	}
	return all
}

func (f *File) pythonFunction(first int) (Function, bool) {
	def := first
	if f.Code[def].Is("async") {
		def++
	}
	if !f.Token(def).Is("def") {
		return Function{}, false
	}
	fn := Function{Name: f.Token(def + 1).Text, First: first, Open: f.Find(def, ":"), Last: f.LineEnd(first)}
	for fn.Last+1 < len(f.Code) && f.Column(fn.Last+1) > f.Column(first) {
		fn.Last = f.LineEnd(fn.Last + 1)
	}
	return fn, fn.Open >= 0 && fn.Open <= fn.Last
}
