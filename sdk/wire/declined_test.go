package wire

import (
	"bytes"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/contract"
)

func TestOnlyDeclinedCallsAreLeftOut(t *testing.T) {
	c := &contract.Contract{Calls: []contract.Call{{}, {Optional: true}, {Optional: true}}}
	batchOf := func(calls ...int) (batch []byte) {
		for _, call := range calls {
			batch = AppendCommand(batch, call, Int(int64(call)))
		}
		return batch
	}
	request := Request{Op: OpCall, Call: 1, Data: batchOf(1, 0, 1, 1, 2, 0, 1)}
	sent := request.WithoutDeclined(c, []bool{true, false, true})
	if sent.Call != NoQuery || !bytes.Equal(sent.Data, batchOf(0, 2, 0)) {
		t.Errorf("the request became %+v", sent)
	}
	if !bytes.Equal(request.Data, batchOf(1, 0, 1, 1, 2, 0, 1)) {
		t.Error("the original was changed")
	}
}
