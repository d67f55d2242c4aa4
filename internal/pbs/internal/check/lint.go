package check

import (
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// warn notes code that does nothing. A template is left to its instances, since it is checked only in part.
func (b *body) warn(at ast.Node, code diag.Code, message, hint string) {
	if !b.file.module.Library && !b.isTemplate {
		b.lint = append(b.lint, &diag.Entry{Code: code, Span: at.Where(), Message: message, Advice: hint})
	}
}

// declareLet declares a variable that is worth a warning if nothing uses it.
func (b *body) declareLet(name ast.Name, t *types.Type) *hir.Local {
	local := b.declare(name, t)
	if !strings.HasPrefix(name.Text, "_") {
		b.lets = append(b.lets, b.variables[name.Text])
	}
	return local
}

func (b *body) warnOfUnused() {
	for _, v := range b.lets {
		if !v.used {
			b.warn(v.name, diag.UnusedVariable, "`"+v.name.Text+"` is never used", "remove it, or start its name with `_`")
		}
	}
}

func (c *checker) reportLint(modules []*module) {
	seen := map[source.Span]bool{}
	for _, entry := range c.lint {
		if !seen[entry.Span] {
			seen[entry.Span] = true
			c.fail(entry.Span, entry.Code, "%s", entry.Message).Advice = entry.Advice
		}
	}
	for _, m := range modules {
		for _, f := range m.files {
			for _, imported := range f.tree.Imports {
				for _, name := range imported.Names {
					if !name.Used && !m.Library && !strings.HasPrefix(name.Alias.Text, "_") {
						c.fail(name.Alias, diag.UnusedImport, "`%s` is imported and never used", name.Alias.Text).
							Hint("remove it; to import a module only for its `[Init]`, write `%s as _%[1]s`", name.Name.Text)
					}
				}
			}
		}
	}
}
