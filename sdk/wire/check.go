package wire

import (
	"errors"
	"fmt"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

// MaxCheckpoint is the size of the largest checkpoint.
const MaxCheckpoint = 64 << 20

// ErrSilent says that a plugin passed its deadline.
var ErrSilent = errors.New("no answer")

// A BadReply is a message that breaks the protocol or the contract.
type BadReply struct{ Problem string }

func (e *BadReply) Error() string { return "it sent " + e.Problem }

// BadMetadata is an announcement that doesn't fit the core's contract.
type BadMetadata struct{ Problem string }

func (e *BadMetadata) Error() string { return e.Problem }

// A Refusal is a plugin's own word that it can't serve here, such as without a display.
type Refusal struct{ Reason string }

func (e *Refusal) Error() string { return e.Reason }

// CheckReply holds a reply against the request that it answers and the contract.
func CheckReply(c *contract.Contract, request *Request, reply *Reply) error {
	if reply.Seq != request.Seq {
		return &BadReply{fmt.Sprintf("the reply to request %d, where %d was due", reply.Seq, request.Seq)}
	}
	if reply.Refusal != "" {
		reason := PrintableLine(reply.Refusal[:min(len(reply.Refusal), 500)])
		if request.Op == OpHello || request.Op == OpRestore || request.Op == OpActivate {
			return &Refusal{reason}
		}
		return &BadReply{"a refusal where only results are allowed: " + reason}
	}
	if err := checkResults(c, request, reply.Results); err != nil {
		return err
	}
	if request.Op == OpCall && reply.State == StateUntold && c.CheckpointsAfter(request.Call) && !MayPostponeCheckpoint(c, request) {
		return &BadReply{"a reply without its checkpoint"}
	}
	if len(reply.Checkpoint) > MaxCheckpoint {
		return &BadReply{fmt.Sprintf("a checkpoint of %d bytes, where the limit is %d", len(reply.Checkpoint), MaxCheckpoint)}
	}
	if request.Op != OpCall && len(reply.Effects) > 0 {
		return &BadReply{"an effect in a reply to no call"}
	}
	return CheckEffects(c, reply)
}

// MayPostponeCheckpoint reports whether a request that is due a checkpoint may be answered without one.
func MayPostponeCheckpoint(c *contract.Contract, request *Request) bool {
	return len(request.Args) > 0 && c.MayPostponeCheckpoint(request.Args[0].Int)
}

var announcementResults = []contract.Field{{Name: "announcement", Type: contract.Str}}

func checkResults(c *contract.Contract, request *Request, results []Value) error {
	if request.Op == OpHello {
		return checkValues(c, "results for the greeting", "", announcementResults, results)
	}
	if request.Query() == NoQuery {
		return checkValues(c, "results for a request with no query", "", nil, results)
	}
	call := &c.Calls[request.Call]
	if err := checkValues(c, "results for ", call.Name, call.Results, results); err != nil {
		return err
	}
	for i, result := range call.Results {
		if result.Type != contract.Filled {
			continue
		}
		for j, param := range call.Params {
			if size := int64(len(results[i].Bytes)); param.Type == contract.FillWindow && size > max(request.Args[j].Int, 0) {
				return &BadReply{fmt.Sprintf("%d bytes for %s, whose window holds %d", size, call.Name, request.Args[j].Int)}
			}
		}
	}
	return nil
}

// CheckEffects holds the effects of a reply or an event against the contract.
func CheckEffects(c *contract.Contract, reply *Reply) error {
	for _, sent := range reply.Effects {
		allowed := c.Effect(sent.Name)
		if allowed == nil || allowed.Event != reply.Event {
			return &BadReply{fmt.Sprintf("the effect %.64q, which the %s contract doesn't allow there", sent.Name, c.Domain)}
		}
		if err := checkValues(c, "arguments for the effect ", sent.Name, allowed.Params, sent.Args); err != nil {
			return err
		}
	}
	return nil
}

// checkValues takes its subject in two parts, so that a good reply joins no strings.
func checkValues(c *contract.Contract, what, name string, fields []contract.Field, values []Value) error {
	if len(values) != len(fields) {
		return &BadReply{fmt.Sprintf("%d %s%s, where the contract has %d", len(values), what, name, len(fields))}
	}
	for i, field := range fields {
		value, problem := values[i], ""
		if want := KindOf(field.Type); value.Kind != want {
			problem = fmt.Sprintf("is of type %s, not %s", value.Kind, want)
		} else if want == KindBool && uint64(value.Int) > 1 {
			problem = fmt.Sprintf("is %d, not a bool", value.Int)
		} else if enum := c.Enum(string(field.Type)); enum != nil && uint64(value.Int) >= uint64(len(enum.Cases)) {
			problem = fmt.Sprintf("is %d, outside %s", value.Int, enum.Name)
		}
		if problem != "" {
			return &BadReply{fmt.Sprintf("%s%s in which %s %s", what, name, field.Name, problem)}
		}
	}
	return nil
}
