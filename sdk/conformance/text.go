package conformance

import (
	"fmt"
	"strings"

	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/wire"
)

// maxSentLines is how many calls a failure shows.
const maxSentLines = 12

// lastCalls gives the last lines of the requests' text.
func lastCalls(c *contract.Contract, requests []*wire.Request) []string {
	var lines []string
	for _, request := range requests {
		lines = append(lines, requestLines(c, request)...)
	}
	if hidden := len(lines) - maxSentLines; hidden > 0 {
		lines = append([]string{"..."}, lines[hidden:]...)
	}
	return lines
}

// requestLines gives a line for each call of a request that keeps the contract.
func requestLines(c *contract.Contract, request *wire.Request) []string {
	switch request.Op {
	case wire.OpPutAsset:
		return []string{fmt.Sprintf("put_asset(%d, %v)", request.Args[0].Int, wire.Bytes(request.Data))}
	case wire.OpDropAsset:
		return []string{fmt.Sprintf("drop_asset(%d)", request.Args[0].Int)}
	case wire.OpRestore:
		return []string{fmt.Sprintf("restore(%v)", wire.Bytes(request.Data))}
	case wire.OpActivate:
		return []string{"activate()"}
	case wire.OpRelease:
		return []string{"release()"}
	}
	commands, _ := wire.Commands(c, request.Data) // the batch was checked, or made here
	if request.Call != wire.NoQuery {
		commands = append(commands, wire.Command{Call: request.Call, Args: request.Args})
	}
	lines := make([]string, len(commands))
	for i, command := range commands {
		call := &c.Calls[command.Call]
		lines[i] = call.Name + "(" + fieldsText(c, call.Params, command.Args) + ")"
	}
	return lines
}

// resultsText gives the results of a reply that keeps the contract.
func resultsText(c *contract.Contract, request *wire.Request, reply *wire.Reply) string {
	switch {
	case reply.Refusal != "":
		return "a refusal: " + wire.PrintableLine(reply.Refusal)
	case len(reply.Results) == 0:
		return "no results"
	}
	return fieldsText(c, c.Calls[request.Call].Results, reply.Results)
}

func effectText(c *contract.Contract, effect wire.Effect) string {
	return effect.Name + "(" + fieldsText(c, c.Effect(effect.Name).Params, effect.Args) + ")"
}

func fieldsText(c *contract.Contract, fields []contract.Field, values []wire.Value) string {
	texts := make([]string, len(values))
	for i, value := range values {
		field, text := fields[i], value.String()
		if enum := c.Enum(string(field.Type)); enum != nil && uint64(value.Int) < uint64(len(enum.Cases)) {
			text = enum.Cases[value.Int].Name
		} else if field.Name == "color" && value.Kind == wire.KindInt && value.Int >= 0 {
			text = fmt.Sprintf("0x%06X", value.Int)
		}
		texts[i] = field.Name + ": " + text
	}
	return strings.Join(texts, ", ")
}
