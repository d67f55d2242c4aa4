package lower

import "github.com/prometeu-go/prometeu/sdk/cart/pbx"

// Operations that only the translator's own functions use. No program can hold them.
const (
	opImplBelow pbx.Op = 200 + iota // A=impl   interface -- bool
	opContext                       //          interface -- record
	opSameText                      //            str str -- bool    of equal lengths
	opHashText                      //                str -- int
	opFormat                        // A=template  parts -- str
	opGrowArray                     // A=type  array --
)

type method struct {
	owner pbx.Type
	index int32
}

// implNumber is an impl's number in an interface value. Counting from 1 leaves 0 for null.
func implNumber(impl int64) int64 { return impl + 1 }

func (t *translator) implsByInterface() map[pbx.Type][]int {
	impls := map[pbx.Type][]int{}
	for index, impl := range t.program.Impls {
		impls[impl.Interface] = append(impls[impl.Interface], index)
	}
	return impls
}

// makeDispatcher writes the function that a call of a method stands for: a binary search among the interface's
// impls, ending in direct calls. It can be inlined like any other, and folds away if the impl is known.
func (t *translator) makeDispatcher(called method, impls []int) {
	if t.dispatchers[called] != nil {
		return
	}
	definition := t.program.Definition(called.owner)
	signature := definition.Methods[called.index]
	signature.Params = append([]pbx.Type{called.owner}, signature.Params...)
	f := t.newFunction(&pbx.Function{Name: definition.Name, Hidden: true, Signature: signature})
	t.dispatchers[called] = f
	emit := func(op pbx.Op, operand int) { f.Code = append(f.Code, pbx.Instruction{Op: op, A: int64(operand)}) }

	var search func(impls []int)
	search = func(impls []int) {
		if half := len(impls) / 2; half > 0 {
			emit(pbx.OpLocalGet, 0)
			emit(opImplBelow, impls[half])
			emit(pbx.OpIf, 0)
			search(impls[:half])
			emit(pbx.OpEnd, 0)
			search(impls[half:])
			return
		}
		impl := t.program.Impls[impls[0]]
		if impl.Context != pbx.Void {
			emit(pbx.OpLocalGet, 0)
			emit(opContext, 0)
		}
		for param := 1; param < len(signature.Params); param++ {
			emit(pbx.OpLocalGet, param)
		}
		emit(pbx.OpCall, int(impl.Functions[called.index]))
		emit(pbx.OpRet, 0)
	}
	if len(impls) > 0 {
		search(impls)
		return
	}
	// No value of an interface without impls can be made, so this never runs. An endless loop suits any results.
	emit(pbx.OpLoop, 0)
	emit(pbx.OpBr, 0)
	emit(pbx.OpEnd, 0)
}
