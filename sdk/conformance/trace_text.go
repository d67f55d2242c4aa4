package conformance

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Print writes the trace as text, a line for each call. Long values are cut short.
func (t *Trace) Print(out io.Writer) error {
	text := bufio.NewWriter(out)
	fmt.Fprintf(text, "trace of %s, contract version %d: %q on the plugin %q, seed %d\n",
		t.Contract.Domain, t.Contract.Version, t.Header.Title, t.Header.Plugin, t.Header.Seed)
	for {
		record, err := t.next()
		if err == io.EOF {
			return text.Flush()
		} else if err != nil {
			return errors.Join(text.Flush(), err)
		}
		if _, err := text.WriteString(t.recordText(record)); err != nil {
			return err
		}
	}
}

func (t *Trace) recordText(record wire.Record) string {
	switch record.Type {
	case wire.RecordStart:
		return "start\n"
	case wire.RecordFile:
		name, content, _ := record.File()
		return fmt.Sprintf("file %q, %d bytes\n", name, len(content))
	case wire.RecordRequest:
		return "" // it is shown with its reply
	}
	var text []byte
	for _, line := range requestLines(t.Contract, &t.request) {
		text = fmt.Appendf(text, "%6d  %s\n", t.request.Seq, line)
	}
	if len(t.reply.Results) > 0 {
		text = fmt.Appendf(text, "%6d    -> %s\n", t.reply.Seq, resultsText(t.Contract, &t.request, &t.reply))
	}
	for _, effect := range t.reply.Effects {
		text = fmt.Appendf(text, "%6d    effect %s\n", t.reply.Seq, effectText(t.Contract, effect))
	}
	if t.reply.State == wire.StateChanged {
		text = fmt.Appendf(text, "%6d    checkpoint %v\n", t.reply.Seq, wire.Bytes(t.reply.Checkpoint))
	}
	return string(text)
}
