package tasks

import (
	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/source"
)

// refuseWaitsOutsideTasks reports the calls in the roots that are sure to wait. The others Trap if they ever do.
func (r *rewriter) refuseWaitsOutsideTasks(roots []*hir.Function) {
	sure := map[*hir.Function]bool{r.Wait: true}
	for _, root := range roots {
		hir.Walk(root, func(node hir.Node) {
			if call, isCall := node.(*hir.Call); isCall && alwaysWaits(call.Function, sure) {
				r.report.Report(source.Span{Start: call.At, End: call.At + 1}, diag.Misplaced,
					"`%s` waits, and only a task can wait", call.Function.Name).
					Hint("make the call in one: `Task.start(fn() { ... });`")
			}
		})
	}
}

// alwaysWaits tells whether a function comes to a wait under no condition.
func alwaysWaits(f *hir.Function, known map[*hir.Function]bool) bool {
	if waits, isKnown := known[f]; isKnown {
		return waits
	}
	known[f] = false
	mayHaveLeft := false
	var visit func(node hir.Node)
	visit = func(node hir.Node) {
		switch node := node.(type) {
		case *hir.If, *hir.Loop, *hir.Logic:
			hir.Walk(node, func(inner hir.Node) {
				_, returns := inner.(*hir.Return)
				mayHaveLeft = mayHaveLeft || returns
			})
		case *hir.Call:
			hir.Children(node, visit)
			known[f] = known[f] || !mayHaveLeft && alwaysWaits(node.Function, known)
		default:
			hir.Children(node, visit)
		}
	}
	visit(f)
	return known[f]
}
