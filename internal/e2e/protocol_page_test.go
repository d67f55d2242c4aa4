package e2e

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

func TestProtocolPageShowsRealBytes(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(repository, "docs/protocol.md"))
	if err != nil {
		t.Fatal(err)
	}
	shown := strings.Join(regexp.MustCompile(`(?m)^[0-9a-f]{2,}( [0-9a-f]{2,})*\b`).FindAllString(string(page), -1), "")
	request := wire.Request{Op: wire.OpCall, Seq: 5, Call: 7, Args: []wire.Value{wire.Int(2)},
		Data: wire.AppendCommand(nil, 3, wire.Int(2))}
	reply := wire.Reply{Seq: 5, Results: []wire.Value{wire.Bool(false)}}
	for _, message := range [][]byte{request.Encode(), reply.Append(nil)} {
		wantText(t, strings.ReplaceAll(shown, " ", ""),
			fmt.Sprintf("%x%x", binary.LittleEndian.AppendUint32(nil, uint32(len(message))), message))
	}
}
