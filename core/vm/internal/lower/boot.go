package lower

import (
	"math"

	"github.com/prometeu-go/prometeu/sdk/cart/pbx"
)

// findBootOrder spares most reads of a global the check that it has been set. It follows the path that frame 0 is
// sure to take, numbering its steps: setAt is the step that surely sets a global, and enteredAt the earliest at
// which a function could run. A frame that doesn't get through all of that has Trapped, and none follows it.
func (t *translator) findBootOrder() {
	t.setAt = make([]int, len(t.program.Globals))
	for index := range t.setAt {
		t.setAt[index] = math.MaxInt
	}
	walk := bootWalk{translator: t}
	walk.follow(t.functions[0], guardedStart(t.functions[0].Code))
}

func (t *translator) bootedGlobals() (booted int, sure []int) {
	for global, step := range t.setAt {
		if step != math.MaxInt {
			sure = append(sure, global)
		}
	}
	if code := t.functions[0].Code; guardedStart(code) > 0 {
		return int(code[0].A), sure
	}
	return -1, sure
}

// guardedStart returns where frame 0 goes on if the code opens with "if not a global", which is still false then.
func guardedStart(code []pbx.Instruction) int {
	if len(code) > 3 && code[0].Op == pbx.OpGlobalGet && code[1].Op == pbx.OpBoolNot && code[2].Op == pbx.OpIf {
		return 3
	}
	return 0
}

type bootWalk struct {
	*translator
	step int
}

// follow notes the step by which each global is surely set. A store counts only outside every block and before any way
// out, since then no path can miss it. A function that is first entered after that step reads the global with no check
// for null.
func (w *bootWalk) follow(f *function, start int) {
	w.step++
	f.enteredAt = w.step
	depth, sure := 0, true
	for _, in := range f.Code[start:] {
		switch callee := w.calleeOf(in); {
		case in.Op.Opens():
			depth++
		case in.Op == pbx.OpEnd && depth > 0:
			depth--
		case in.Op == pbx.OpRet, in.Op == pbx.OpFrameRet, in.Op == pbx.OpElse && depth == 0,
			(in.Op == pbx.OpBr || in.Op == pbx.OpBrIf) && in.A >= int64(depth):
			sure = false
		case in.Op == pbx.OpGlobalSet && sure && depth == 0:
			w.step++
			w.setAt[in.A] = min(w.setAt[in.A], w.step)
		case callee != nil && callee.enteredAt == 0 && sure && depth == 0:
			w.follow(callee, 0)
		case callee != nil:
			w.mayEnter(callee)
		}
	}
}

func (w *bootWalk) mayEnter(f *function) {
	if f.enteredAt == 0 {
		f.enteredAt = w.step
		for _, callee := range f.callees {
			w.mayEnter(callee.function)
		}
	}
}
