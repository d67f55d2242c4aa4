// Package framing carries the messages between an editor and a language server or a debug adapter: a header with a
// Content-Length, an empty line, and so many bytes.
//
// The protocols' libraries give up on a stream at its first bad header. This finds the next good one.
package framing

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strconv"
)

const maxMessage = 64 << 20

// What is left of a message that was longer than it said may come before the header.
var lengthHeader = regexp.MustCompile(`(?i)content-length: *(\d{1,9})\s*$`)

// Write sends one message.
func Write(out io.Writer, body []byte) error {
	_, err := fmt.Fprintf(out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	return err
}

// Messages gives each message's body, until the input ends. One with no length, or with over 64 MiB, comes as nil.
func Messages(in io.Reader) <-chan []byte {
	messages, buffered := make(chan []byte, 64), bufio.NewReader(in)
	go func() {
		defer close(messages)
		for body, err := read(buffered); err == nil; body, err = read(buffered) {
			messages <- body
		}
	}()
	return messages
}

func read(in *bufio.Reader) ([]byte, error) {
	length, hasHeader := -1, false
	for {
		line, err := in.ReadSlice('\n')
		if err != nil && err != bufio.ErrBufferFull {
			return nil, err
		}
		if len(bytes.TrimSpace(line)) == 0 && hasHeader {
			break
		} else if match := lengthHeader.FindSubmatch(line); match != nil {
			length, _ = strconv.Atoi(string(match[1])) // nine digits fit
		}
		hasHeader = hasHeader || len(bytes.TrimSpace(line)) > 0
	}
	if length < 0 || length > maxMessage {
		return nil, nil
	}
	body := make([]byte, length)
	_, err := io.ReadFull(in, body)
	return body, err
}
