// Leaderboard is a domain that talks to a server, and never holds the game up. From this folder:
//
//	go build -o leaderboard .
//	prometeu run game.pbs --contract leaderboard.json --use leaderboard=./leaderboard \
//		--set leaderboard.url=https://scores.example/submit --allow leaderboard=connect:scores.example:443
package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/prometeu-go/prometeu/sdk/plugin"
)

//go:generate go run github.com/prometeu-go/prometeu/cmd/prometeu plugin bindings leaderboard.json -o calls.gen.go

func main() {
	plugin.Serve(plugin.Plugin{Name: "leaderboard", Settings: []string{"url"}, Open: func(session *plugin.Session) (plugin.Handler, error) {
		return Bind(board{plugin.NewJobs(session, server(session.Settings["url"]).post)}), nil
	}})
}

type board struct{ *plugin.Jobs }

func (b board) Submit(score int64) int64 { return b.Start(strconv.AppendInt(nil, score, 10)) }
func (b board) Tick(int64)               {}

func (b board) Poll(request int64) (Progress, string) {
	state, answer := b.Jobs.Poll(request)
	return Progress(state), strings.ToValidUTF8(string(answer), "?")
}

type server string

func (url server) post(ctx context.Context, key string, score []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, string(url), bytes.NewReader(score))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Idempotency-Key", key)
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, 1024))
}
