package hir

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
)

// Node is an Expr or a Stmt.
type Node any

// Operands returns the places of the expressions that are directly in a node, in the order of evaluation. Some may hold nil.
func Operands(node Node) []*Expr {
	switch node := node.(type) {
	case *Tuple:
		return placesOf(node.Parts)
	case *Wrap:
		return []*Expr{&node.Tag, &node.Value}
	case *Tag:
		return []*Expr{&node.Of}
	case *Payload:
		return []*Expr{&node.Of}
	case *Part:
		return []*Expr{&node.Of}
	case *Field:
		return []*Expr{&node.Of}
	case *Element:
		return []*Expr{&node.Of, &node.Index}
	case *Retype:
		return []*Expr{&node.Value}
	case *Op:
		return placesOf(node.Args)
	case *Logic:
		return []*Expr{&node.Left, &node.Right}
	case *Call:
		return placesOf(node.Args)
	case *External:
		return placesOf(node.Args)
	case *Dispatch:
		return placesOf(node.Args)
	case *Bind:
		return []*Expr{&node.Context}
	case *Assign:
		return []*Expr{&node.Place, &node.Value}
	case *Evaluate:
		return []*Expr{&node.Value}
	case *Return:
		return []*Expr{&node.Value}
	case *Trap:
		return []*Expr{&node.Message}
	case *Loop:
		return append(placesOf(node.Range), &node.Array, &node.Condition)
	}
	return nil
}

func placesOf(values []Expr) []*Expr {
	places := make([]*Expr, len(values))
	for i := range values {
		places[i] = &values[i]
	}
	return places
}

// Children visits the expressions and statements that are directly in a node, in the order of the code.
func Children(node Node, visit func(Node)) {
	each := func(stmts []Stmt) {
		for _, stmt := range stmts {
			visit(stmt)
		}
	}
	for _, operand := range Operands(node) {
		if *operand != nil {
			visit(*operand)
		}
	}
	switch node := node.(type) {
	case *Function:
		each(node.Body)
	case *Seq:
		if each(node.Stmts); node.Value != nil {
			visit(node.Value)
		}
	case *If:
		for _, clause := range node.Clauses {
			visit(clause.Condition)
			each(clause.Body)
		}
		each(node.Else)
	case *Loop:
		each(node.Body)
	}
}

// Walk visits a node and all that is in it.
func Walk(node Node, visit func(Node)) {
	var descend func(Node)
	descend = func(node Node) {
		visit(node)
		Children(node, descend)
	}
	descend(node)
}

// Method is what a Dispatch calls: any function that is bound to that method of that contract or callback.
type Method struct {
	Of    *types.Type
	Index int
}

// MethodOf returns a method of a type. Callbacks with one signature share theirs.
func MethodOf(t *types.Type, index int) Method {
	if t.Kind == types.KindCallback {
		t = t.Structure
	}
	return Method{t, index}
}
