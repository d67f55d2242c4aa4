package tasks

import (
	"slices"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/diag"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/hir"
	"github.com/prometeu-go/prometeu/internal/pbs/internal/types"
	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// resumer writes the function that resumes a call. That finds its way back by running the code again with all else
// switched off: waits are numbered in the order of the code, and seeking holds the number of the one to go back to,
// or 0 once it is there.
type resumer struct {
	*rewriter
	function *hir.Function
	frame    *hir.Local
	seeking  *hir.Local
	count    int // of the waits so far
	// stretch counts the waits and the starts of loops that wait. A variable that is seen in two stretches lives in the frame.
	stretch   int
	stretches map[*hir.Local]int
}

func (r *rewriter) rewrite(plain *hir.Function) {
	begin, record := r.begin[plain], types.Declare(types.KindStruct, plain.Name+".<frame>")
	record.Fields = []types.Field{{Name: "<wait>", Type: types.Int}}
	s := &resumer{
		rewriter: r, frame: &hir.Local{Typed: hir.Of(record), Name: "<frame>"}, seeking: &hir.Local{Typed: hir.Of(types.Int)},
		stretches: map[*hir.Local]int{},
	}
	s.function = &hir.Function{
		Name: plain.Name, At: plain.At, File: plain.File, Hidden: plain.Hidden, Params: []*hir.Local{s.frame},
		Result: begin.Result.Methods[0].Result, Homes: map[*hir.Local]hir.Expr{},
	}
	var args []hir.Expr
	for _, param := range plain.Params {
		s.house(param)
		args = append(args, param)
	}
	body := plain.Body
	if !r.waits[plain] || plain == r.Wait {
		body = []hir.Stmt{&hir.Return{Value: &hir.Call{Typed: hir.Of(plain.Result), Function: plain, Args: args}}}
		s.function.Hidden = true
	}
	body = (&flattener{rewriter: r, callees: map[*types.Type]*hir.Local{}}).list(body)
	if plain.Result == types.Void {
		body = append(body, &hir.Return{})
	}
	for _, stmt := range body {
		s.findHomes(stmt)
	}
	s.function.Body = append([]hir.Stmt{assign(s.seeking, s.reached())}, s.guard(body)...)
	if types.CountSlots(record.Fields) > pbx.MaxSlots {
		r.report.Report(plain.At, diag.Limit, "`%s` keeps more values across its waits than the limit of %d", plain.Name, pbx.MaxSlots).
			Hint("split it into smaller functions")
	}
	fields := []hir.Expr{integer(0)}
	for i, field := range record.Fields[1:] {
		room := &hir.Wrap{Typed: hir.Of(field.Type)}
		if i < len(args) {
			room.Value = args[i]
		}
		fields = append(fields, room)
	}
	begin.Body = []hir.Stmt{&hir.Return{Value: &hir.Bind{Typed: hir.Of(begin.Result), Functions: []*hir.Function{s.function},
		Context: &hir.Op{Typed: hir.Of(record), Op: pbx.OpRecordNew, Args: fields}}}}
}

// reached is the frame's field for the number of the wait.
func (s *resumer) reached() hir.Expr { return &hir.Field{Typed: hir.Of(types.Int), Of: s.frame} }

// house gives a variable a field of the frame.
func (s *resumer) house(local *hir.Local) {
	if s.function.Homes[local] != nil {
		return
	}
	record, room := s.frame.T, types.Loose(local.T)
	s.function.Homes[local] = &hir.Payload{Typed: local.Typed, Of: &hir.Field{Typed: hir.Of(room), Of: s.frame, Index: len(record.Fields)}}
	record.Fields = append(record.Fields, types.Field{Name: local.Name, Type: room})
}

func (s *resumer) findHomes(node hir.Node) {
	switch node := node.(type) {
	case *hir.Local:
		if node.Cell != nil {
			node = node.Cell
		}
		if first, seen := s.stretches[node]; !seen {
			s.stretches[node] = s.stretch
		} else if first != s.stretch {
			s.house(node)
		}
	case *pause:
		if s.stretch++; node.callee != nil {
			s.house(node.callee)
		}
		if node.result != nil {
			s.findHomes(node.result)
		}
	case *hir.Loop:
		if s.hasWait(node) {
			s.stretch++
		}
	}
	hir.Children(node, s.findHomes)
}

// guard takes flat statements that are entered only to run them all or to seek a wait among them.
func (s *resumer) guard(stmts []hir.Stmt) (guarded []hir.Stmt) {
	var plain []hir.Stmt
	for _, stmt := range stmts {
		if !s.hasWait(stmt) {
			plain = append(plain, s.finishing(stmt))
			continue
		}
		if len(plain) > 0 {
			guarded, plain = append(guarded, when(s.running(), plain...)), nil
		}
		inner := s.guardOne(stmt)
		guarded = append(guarded, when(test(pbx.OpIntLe, s.seeking, integer(s.count)), inner...))
	}
	return append(guarded, plain...)
}

func (s *resumer) running() hir.Expr { return test(pbx.OpIntEq, s.seeking, integer(0)) }

func (s *resumer) guardOne(stmt hir.Stmt) []hir.Stmt {
	switch stmt := stmt.(type) {
	case *hir.Loop:
		stmt.Body = s.guard(stmt.Body)
	case *hir.If:
		for i, clause := range stmt.Clauses {
			body := s.guard(clause.Body)
			sought := both(not(s.running()), test(pbx.OpIntLe, s.seeking, integer(s.count)))
			stmt.Clauses[i] = hir.Clause{Condition: either(both(s.running(), s.finishingValue(clause.Condition)), sought), Body: body}
		}
		stmt.Else = s.guard(stmt.Else)
	case *pause:
		return s.pause(stmt)
	}
	return []hir.Stmt{stmt}
}

func (s *resumer) pause(wait *pause) []hir.Stmt {
	s.count++
	leave := []hir.Stmt{assign(s.reached(), integer(s.count)), s.outcome(false, nil)}
	arrive := assign(s.seeking, integer(0))
	if wait.callee == nil {
		return []hir.Stmt{when(s.running(), leave...), arrive}
	}
	outcome := &hir.Local{Typed: hir.Of(wait.callee.T.Methods[0].Result)}
	resume := assign(outcome, &hir.Dispatch{Typed: outcome.Typed, Args: []hir.Expr{wait.callee}, At: wait.At})
	room := s.function.Homes[wait.callee].(*hir.Payload).Of
	forget := assign(room, &hir.Wrap{Typed: hir.Of(room.Type())})
	if wait.result == nil {
		return []hir.Stmt{arrive, resume, when(not(outcome), leave...), forget}
	}
	finished := &hir.Part{Typed: hir.Of(types.Bool), Of: outcome}
	value := &hir.Payload{Typed: wait.result.Typed, Of: &hir.Part{Typed: hir.Of(outcome.T.Fields[1].Type), Of: outcome, Index: 1}}
	return []hir.Stmt{arrive, resume, when(not(finished), leave...), forget, assign(wait.result, value)}
}

// outcome returns from a resumption. A void value is still computed.
func (s *resumer) outcome(finished bool, value hir.Expr) hir.Stmt {
	t := s.function.Result
	if t != types.Bool {
		room := &hir.Wrap{Typed: hir.Of(t.Fields[1].Type), Value: value}
		return &hir.Return{Value: &hir.Tuple{Typed: hir.Of(t), Parts: []hir.Expr{boolean(finished), room}}}
	}
	if value != nil {
		return &hir.Return{Value: &hir.Seq{Typed: hir.Of(t), Stmts: []hir.Stmt{&hir.Evaluate{Value: value}}, Value: boolean(finished)}}
	}
	return &hir.Return{Value: boolean(finished)}
}

// finishing copies a statement with no wait, so that each return in it says that the call has finished.
func (s *resumer) finishing(stmt hir.Stmt) hir.Stmt {
	switch stmt := stmt.(type) {
	case *hir.Return:
		return s.outcome(true, s.finishingValue(stmt.Value))
	case *hir.If:
		copied := &hir.If{Else: s.finishingAll(stmt.Else)}
		for _, clause := range stmt.Clauses {
			copied.Clauses = append(copied.Clauses, hir.Clause{Condition: s.finishingValue(clause.Condition), Body: s.finishingAll(clause.Body)})
		}
		return copied
	case *hir.Loop:
		copied := new(*stmt)
		copied.Range, copied.Body = slices.Clone(stmt.Range), s.finishingAll(stmt.Body)
		if copied.Replaces == nil {
			copied.Replaces = stmt
		}
		s.finishOperands(copied)
		return copied
	case *hir.Assign:
		return s.finishOperands(new(*stmt)).(hir.Stmt)
	case *hir.Evaluate:
		return s.finishOperands(new(*stmt)).(hir.Stmt)
	case *hir.Trap:
		return s.finishOperands(new(*stmt)).(hir.Stmt)
	}
	return stmt
}

func (s *resumer) finishingAll(stmts []hir.Stmt) []hir.Stmt {
	copied := make([]hir.Stmt, len(stmts))
	for i, stmt := range stmts {
		copied[i] = s.finishing(stmt)
	}
	return copied
}

func (s *resumer) finishingValue(value hir.Expr) hir.Expr {
	switch value := value.(type) {
	case nil:
		return nil
	case *hir.Seq:
		return &hir.Seq{Typed: value.Typed, Stmts: s.finishingAll(value.Stmts), Value: s.finishingValue(value.Value)}
	}
	return s.finishOperands(shallowCopy(value)).(hir.Expr)
}

func (s *resumer) finishOperands(node hir.Node) hir.Node {
	for _, operand := range hir.Operands(node) {
		*operand = s.finishingValue(*operand)
	}
	return node
}
