package source

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

func (f *File) goFunctions() (all []Function) {
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, "", f.Text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	offset := files.File(tree.FileStart).Offset
	index := func(pos token.Pos) int {
		i, _ := slices.BinarySearchFunc(f.Code, offset(pos), func(t Token, at int) int { return t.At - at })
		return i
	}
	add := func(name string, signature *ast.FuncType, body *ast.BlockStmt) {
		fn := Function{Name: name, First: index(signature.Pos()), Open: index(body.Lbrace), Last: index(body.Rbrace)}
		for _, field := range resultsOf(signature) {
			fn.Results = append(fn.Results, f.Text[offset(field.Pos()):offset(field.End())])
		}
		all = append(all, fn)
	}
	ast.Inspect(tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			if n.Body != nil {
				add(n.Name.Name, n.Type, n.Body)
			}
		case *ast.FuncLit:
			add("", n.Type, n.Body)
		default:
			return true
		}
		return false
	})
	return all
}

func resultsOf(signature *ast.FuncType) (types []ast.Expr) {
	if signature.Results == nil {
		return nil
	}
	for _, field := range signature.Results.List {
		types = append(types, slices.Repeat([]ast.Expr{field.Type}, max(1, len(field.Names)))...)
	}
	return types
}
