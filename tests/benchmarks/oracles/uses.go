// Prints what go/types takes each name to mean, in the form that compiled.py reads. Paths come on stdin.
//
// A call through an interface of the repository is also a use of each method that it can run.
package main

import (
	"bufio"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	fileSet  = token.NewFileSet()
	standard = importer.ForCompiler(fileSet, "source", nil)
	sources  = map[string][]*ast.File{} // By import path; a package's external tests are under "path_test".
	checked  = map[string]*types.Package{}
	lines    = map[string][]string{}
	info     = &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	out      = bufio.NewWriter(os.Stdout)
)

type repository struct{}

func (repository) Import(name string) (*types.Package, error) {
	if sources[name] == nil {
		if strings.Contains(strings.Split(name, "/")[0], ".") {
			return nil, fmt.Errorf("%s is not in the repository", name)
		}
		return standard.Import(name)
	}
	if found, started := checked[name]; started {
		if found == nil {
			return nil, fmt.Errorf("%s imports itself", name)
		}
		return found, nil
	}
	checked[name] = nil
	config := types.Config{Importer: repository{}, Error: func(error) {}, FakeImportC: true}
	checked[name], _ = config.Check(name, fileSet, sources[name], info)
	return checked[name], nil
}

func importPath(folder string) string {
	text, err := os.ReadFile(path.Join(folder, "go.mod"))
	if module := regexp.MustCompile(`(?m)^module (\S+)`).FindSubmatch(text); err == nil && module != nil {
		return string(module[1])
	}
	if folder == "." {
		return "."
	}
	return importPath(path.Dir(folder)) + "/" + path.Base(folder)
}

// place is empty outside the repository.
func place(at token.Pos) string {
	position := fileSet.PositionFor(at, false)
	if lines[position.Filename] == nil {
		return ""
	}
	before := lines[position.Filename][position.Line-1][:position.Column-1]
	return fmt.Sprintf("%s\t%d\t%d", position.Filename, position.Line, utf8.RuneCountInString(before)+1)
}

func implementations(method *types.Func, named []types.Type) map[token.Pos]bool {
	found := map[token.Pos]bool{}
	receiver := method.Type().(*types.Signature).Recv()
	if receiver == nil || !types.IsInterface(receiver.Type()) {
		return found
	}
	for _, each := range named {
		if types.Implements(each, receiver.Type().Underlying().(*types.Interface)) {
			if run, _, _ := types.LookupFieldOrMethod(each, false, method.Pkg(), method.Name()); run != nil {
				found[run.Pos()] = true
			}
		}
	}
	return found
}

func main() {
	build.Default.CgoEnabled = false
	var files []*ast.File
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		name := input.Text()
		text, _ := os.ReadFile(name)
		file, err := parser.ParseFile(fileSet, name, text, parser.SkipObjectResolution)
		if err != nil {
			continue
		}
		files, lines[name] = append(files, file), strings.Split(string(text), "\n")
		if built, _ := build.Default.MatchFile(path.Dir(name), path.Base(name)); built {
			key := importPath(path.Dir(name))
			if strings.HasSuffix(file.Name.Name, "_test") {
				key += "_test"
			}
			sources[key] = append(sources[key], file)
		}
	}
	for name := range sources {
		repository{}.Import(name)
	}
	var named []types.Type
	for _, object := range info.Defs {
		if _, isType := object.(*types.TypeName); isType && !types.IsInterface(object.Type()) {
			named = append(named, types.NewPointer(object.Type()))
		}
	}
	runs := map[*types.Func]map[token.Pos]bool{}
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				declare(node.Name)
			case *ast.TypeSpec:
				declare(node.Name)
			case *ast.Ident:
				object := info.Uses[node]
				if object == nil {
					if _, defines := info.Defs[node]; !defines {
						fmt.Fprintf(out, "unjudged\t%s\n", place(node.Pos()))
					}
					break
				}
				if place(object.Pos()) == "" {
					break
				}
				fmt.Fprintf(out, "use\t%s\t%s\n", place(node.Pos()), place(object.Pos()))
				if method, isFunction := object.(*types.Func); isFunction {
					if runs[method] == nil {
						runs[method] = implementations(method, named)
					}
					for run := range runs[method] {
						if place(run) != "" {
							fmt.Fprintf(out, "use\t%s\t%s\n", place(node.Pos()), place(run))
						}
					}
				}
			}
			return true
		})
	}
	out.Flush()
}

func declare(name *ast.Ident) {
	if info.Defs[name] != nil && name.Name != "_" && name.Name != "init" {
		fmt.Fprintf(out, "symbol\t%s\t%s\n", place(name.Pos()), name.Name)
	}
}
