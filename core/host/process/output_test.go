package process

import "testing"

func TestHandshakeIsFoundAmongOtherText(t *testing.T) {
	for line, want := range map[string]int{
		"1|1|unix|/tmp/s|grpc|": 0, "took 11|1|unix|/tmp/s|grpc": 6, "1|12|tcp|127.0.0.1:1|grpc": 0,
		"hello": -1, "a|b|c|d|e": -1, "|unix|": -1,
	} {
		if got := handshakeStart(line); got != want {
			t.Errorf("%q: got %d, want %d", line, got, want)
		}
	}
}
