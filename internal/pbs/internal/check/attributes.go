package check

import (
	"math"
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/ast"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
)

// checkAttributes refuses attributes other than those allowed. The library is trusted with its own.
func (c *checker) checkAttributes(f *file, attributes []ast.Attribute, allowed ...string) {
	if f.module.Library {
		return
	}
	for i, attribute := range attributes {
		name := attribute.Name
		isLifecycle := name.Text == initMark || name.Text == frameMark || name.Text == testMark
		switch {
		case slices.Contains(allowed, name.Text) && i > 0:
			c.fail(name, diag.Attribute, "this function is already marked `[%s]`", attributes[0].Name.Text).
				Hint("a function takes one attribute")
		case slices.Contains(allowed, name.Text):
			if isLifecycle && len(attribute.Args) > 0 {
				c.fail(name, diag.Attribute, "`[%s]` takes no arguments", name.Text)
			}
		case isLifecycle:
			c.fail(name, diag.Attribute, "`[%s]` marks only a top-level `fn`", name.Text)
		case name.Text == "Host" || name.Text == "Intrinsic":
			c.fail(name, diag.Attribute, "`[%s]` marks only a method in a `declare host` block", name.Text)
		default:
			entry := c.fail(name, diag.Attribute, "there is no attribute `%s`", name.Text)
			entry.Hint("the attributes are `[Init]`, `[Frame]`, `[Test]` and `[Host(...)]`")
			c.suggest(entry, name, slices.Values([]string{initMark, frameMark, testMark, "Host"}))
		}
	}
}

const hostExample = "write `[Host(module = \"gfx\", name = \"clear\", version = 1)]` above a signature that ends with `;`"

// bindToHost reads what a method with no body calls. It takes the declaration at its word: the VM checks it.
func (c *checker) bindToHost(f *function) {
	host, intrinsic := ast.FindAttribute(f.decl.Attributes, "Host"), ast.FindAttribute(f.decl.Attributes, "Intrinsic")
	c.refuseGeneric(f.decl, "a host call")
	switch {
	case f.decl.Body != nil:
		c.fail(f.decl.Name, diag.Attribute, "a host call has no body").Hint("%s", hostExample)
	case host != nil:
		c.allowArguments(host, "module", "name", "version")
		f.external = &hir.Target{Domain: c.attributeText(host, "module"), Name: c.attributeText(host, "name")}
		if version, isInt := attributeValue(host, "version").(*ast.Int); isInt && 0 <= version.Value && version.Value <= math.MaxInt32 {
			f.external.Version = int(version.Value)
		} else {
			c.fail(host.Name, diag.Attribute, "`[Host]` needs `version`, a small whole number").Hint("%s", hostExample)
		}
	case intrinsic != nil:
		c.allowArguments(intrinsic, "name")
		f.external = &hir.Target{Name: c.attributeText(intrinsic, "name")}
	default:
		c.fail(f.decl.Name, diag.Attribute, "`%s` does not say what it calls", f.Name).Hint("%s", hostExample)
	}
}

func (c *checker) allowArguments(attribute *ast.Attribute, allowed ...string) {
	for i, arg := range attribute.Args {
		if !slices.Contains(allowed, arg.Label.Text) || i >= len(allowed) {
			c.fail(arg.Label, diag.Attribute, "`[%s]` takes only %s, once each", attribute.Name.Text, diag.Series(allowed))
		}
	}
}

func attributeValue(attribute *ast.Attribute, label string) ast.Expr {
	for _, arg := range attribute.Args {
		if arg.Label.Text == label {
			return arg.Value
		}
	}
	return nil
}

func (c *checker) attributeText(attribute *ast.Attribute, label string) string {
	if text, isString := attributeValue(attribute, label).(*ast.String); isString && text.Value != "" {
		return text.Value
	}
	c.fail(attribute.Name, diag.Attribute, "`[%s]` needs `%s`, a string", attribute.Name.Text, label).Hint("%s", hostExample)
	return ""
}
