package pbx

import (
	"errors"
	"fmt"
	"slices"
)

// ErrLimit marks a program that is well formed, but too large as a whole.
var ErrLimit = errors.New("over the limit")

// CodeError is a fault that Verify found in a function's code.
type CodeError struct {
	Function    string
	File        string
	Line        int
	Instruction int // its index in the function
	Reason      string
}

func (e *CodeError) Error() string {
	return fmt.Sprintf("in function %s, at instruction %d: %s", e.Function, e.Instruction, e.Reason)
}

// Verify checks everything about a program that can be known without the console's contracts. After it, every
// index is in range, and no code that can run ever finds a slot of the wrong type. It takes linear time.
func Verify(p *Program) error {
	for _, check := range []func(*Program) error{verifyTypes, verifyImports, verifyData, verifyFunctions, verifyImpls} {
		if err := check(p); err != nil {
			return err
		}
	}
	allowed := p.movableSlots()
	checker := codeChecker{program: p, slotsLeft: allowed - p.dispatchedSlots()}
	for index := range p.Functions {
		if err := checker.check(index); checker.slotsLeft < 0 {
			return fmt.Errorf("with function %s, the slots that the code moves are %w of %d", p.Functions[index].Name, ErrLimit, allowed)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// movableSlots keeps a small program, whose every instruction moves a thousand slots, from taking minutes to load.
func (p *Program) movableSlots() int {
	const base, perInstruction, most = 2 << 20, 64, 64 << 20
	slots := base
	for index := range p.Functions {
		slots += perInstruction * len(p.Functions[index].Code)
	}
	return min(slots, most)
}

// dispatchedSlots counts the slots that pass from each method to each function that implements it.
func (p *Program) dispatchedSlots() (slots int) {
	for _, impl := range p.Impls {
		for _, index := range impl.Functions {
			slots += len(p.Functions[index].Params) + len(p.Functions[index].Results)
		}
	}
	return slots
}

func (p *Program) validType(t Type) bool {
	if t.IsNullable() && !t.IsReference() {
		return false
	}
	return t.NonNull() > Void && t.Index() < len(p.Types)
}

// declaredAs returns the declaration of t if it is of that kind and not nullable.
func (p *Program) declaredAs(t Type, kind Kind) *TypeDef {
	if definition := p.Definition(t); definition != nil && definition.Kind == kind && !t.IsNullable() {
		return definition
	}
	return nil
}

func (p *Program) checkSlots(slots []Type, limit int) error {
	if len(slots) > limit {
		return fmt.Errorf("%d slots are over the limit of %d", len(slots), limit)
	}
	for _, t := range slots {
		if !p.validType(t) {
			return fmt.Errorf("type %d does not exist", t)
		}
	}
	return nil
}

func (p *Program) checkSignature(signature Signature) error {
	if err := p.checkSlots(signature.Params, MaxSlots); err != nil {
		return err
	}
	return p.checkSlots(signature.Results, MaxSlots)
}

func verifyTypes(p *Program) error {
	for _, definition := range p.Types {
		if err := p.checkDefinition(definition); err != nil {
			return fmt.Errorf("type %s: %w", definition.Name, err)
		}
	}
	for _, global := range p.Globals {
		if !p.validType(global.Type) {
			return fmt.Errorf("global %s: type %d does not exist", global.Name, global.Type)
		}
	}
	return nil
}

func (p *Program) checkDefinition(definition TypeDef) error {
	switch {
	case definition.Kind < Record || definition.Kind > Interface:
		return fmt.Errorf("kind %d does not exist", definition.Kind)
	case definition.Kind == Array && len(definition.Slots) == 0:
		return errors.New("an array's element needs at least one slot")
	case definition.Kind == Interface && len(definition.Slots) > 0:
		return errors.New("an interface has no slots")
	case definition.Kind != Interface && len(definition.Methods) > 0:
		return errors.New("only an interface has methods")
	}
	for _, method := range definition.Methods {
		if err := p.checkSignature(method); err != nil {
			return err
		}
	}
	return p.checkSlots(definition.Slots, MaxSlots)
}

func verifyImports(p *Program) error {
	for _, call := range p.HostCalls {
		if err := p.checkSignature(call.Signature); err != nil {
			return fmt.Errorf("host call %s.%s: %w", call.Module, call.Name, err)
		}
	}
	for _, intrinsic := range p.Intrinsics {
		if err := p.checkSignature(intrinsic.Signature); err != nil {
			return fmt.Errorf("intrinsic %s: %w", intrinsic.Name, err)
		}
	}
	return nil
}

func verifyData(p *Program) error {
	for index, data := range p.Data {
		array := p.declaredAs(data.Type, Array)
		if array == nil {
			return fmt.Errorf("data %d: %s is not an array type", index, p.TypeName(data.Type))
		}
		if len(data.Values)%len(array.Slots) != 0 {
			return fmt.Errorf("data %d: %d values are not a whole number of elements", index, len(data.Values))
		}
		for at, value := range data.Values {
			if t := array.Slots[at%len(array.Slots)]; !p.validDataValue(t, value, index) {
				return fmt.Errorf("data %d: %d is not a constant of type %s", index, value, p.TypeName(t))
			}
		}
	}
	return nil
}

func (p *Program) validDataValue(t Type, value int64, earlierData int) bool {
	switch {
	case t == Int || t == Float:
		return true
	case t == Bool:
		return value == 0 || value == 1
	case value < 0:
		return value == NullValue && t.IsNullable()
	case t.NonNull() == Str:
		return value < int64(len(p.Strings))
	}
	return value < int64(earlierData) && p.Data[value].Type == t.NonNull()
}

// verifyFunctions checks every signature before any code, since a call's check trusts its callee's.
func verifyFunctions(p *Program) error {
	if len(p.Functions) == 0 {
		return errors.New("there is no function 0 to boot")
	}
	if len(p.Functions) > MaxFunctions {
		return fmt.Errorf("%d functions are %w of %d", len(p.Functions), ErrLimit, MaxFunctions)
	}
	if boot := p.Functions[0]; len(boot.Params)+len(boot.Results) > 0 {
		return errors.New("function 0 must take and return nothing")
	}
	for _, function := range p.Functions {
		if err := errors.Join(p.checkSignature(function.Signature), p.checkSlots(function.Locals, MaxLocals)); err != nil {
			return fmt.Errorf("function %s: %w", function.Name, err)
		}
	}
	for _, export := range p.Exports {
		if export.Function < 0 || int(export.Function) >= len(p.Functions) {
			return fmt.Errorf("export %s: function %d does not exist", export.Name, export.Function)
		}
	}
	return nil
}

func verifyImpls(p *Program) error {
	for index, impl := range p.Impls {
		if err := p.checkImpl(impl); err != nil {
			return fmt.Errorf("impl %d of %s: %w", index, p.TypeName(impl.Interface), err)
		}
	}
	return nil
}

// checkImpl wants each function's types to equal its method's exactly, because a call through an interface is checked
// against the method alone. None may be function 0, which would end the frame from within a call.
func (p *Program) checkImpl(impl Impl) error {
	definition := p.declaredAs(impl.Interface, Interface)
	switch {
	case definition == nil:
		return errors.New("that is not an interface")
	case impl.Context != Void && p.declaredAs(impl.Context, Record) == nil:
		return fmt.Errorf("its context, %s, is not a record", p.TypeName(impl.Context))
	case len(impl.Functions) != len(definition.Methods):
		return fmt.Errorf("it has %d functions for %d methods", len(impl.Functions), len(definition.Methods))
	}
	for at, index := range impl.Functions {
		if index <= 0 || int(index) >= len(p.Functions) {
			return fmt.Errorf("function %d can't be called", index)
		}
		function, method := &p.Functions[index], definition.Methods[at]
		params := method.Params
		if impl.Context != Void {
			params = append([]Type{impl.Context}, params...)
		}
		if !slices.Equal(function.Params, params) || !slices.Equal(function.Results, method.Results) {
			return fmt.Errorf("function %s is not %s -> %s", function.Name, p.TypeNames(params), p.TypeNames(method.Results))
		}
	}
	return nil
}
