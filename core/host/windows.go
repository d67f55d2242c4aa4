package host

import (
	"slices"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// ThroughWindows makes a game's query in the form that a plugin sees, and gives
// the results in the game's. The buffers are the VM's: a plugin is sent a copy
// of a window, and its bytes are copied into one. A window that leaves its
// buffer is answered here, with the contract's status.
func ThroughWindows(c *contract.Contract, call int, args []wire.Value,
	query func([]wire.Value) ([]wire.Value, error)) ([]wire.Value, error) {
	declared := &c.Calls[call]
	if len(args) == len(declared.Params) {
		return query(args)
	}
	var plain []wire.Value
	var toFill []byte
	for _, param := range declared.Params {
		if param.Type != contract.SendWindow && param.Type != contract.FillWindow {
			plain, args = append(plain, args[0]), args[1:]
			continue
		}
		buffer, offset, length := args[0].Bytes, args[1].Int, args[2].Int
		args = args[3:]
		if offset < 0 || length < 0 || offset > int64(len(buffer)) || length > int64(len(buffer))-offset {
			return badWindow(c, declared), nil
		}
		if window := buffer[offset : offset+length]; param.Type == contract.SendWindow {
			plain = append(plain, wire.Bytes(window))
		} else {
			plain, toFill = append(plain, wire.Int(length)), window
		}
	}
	results, err := query(plain)
	if filled := slices.IndexFunc(declared.Results, func(f contract.Field) bool {
		return f.Type == contract.Filled
	}); filled >= 0 && err == nil {
		results[filled] = wire.Int(int64(copy(toFill, results[filled].Bytes)))
	}
	return results, err
}

func badWindow(c *contract.Contract, call *contract.Call) []wire.Value {
	var results []wire.Value
	for _, result := range call.GameResults() {
		results = append(results, wire.Value{Kind: wire.KindOf(result.Type)})
	}
	results[0].Int = int64(c.Enum(c.Status).Value(c.BadWindow))
	return results
}
