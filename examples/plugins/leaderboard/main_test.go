package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometeu-go/prometeu"
	"github.com/prometeu-go/prometeu/sdk/conformance"
	"github.com/prometeu-go/prometeu/sdk/contract"
	"github.com/prometeu-go/prometeu/sdk/plugin"
)

func TestConformance(t *testing.T) {
	conformance.Test(t, Contract(), conformance.InProcess(plugin.Of(main)))
}

func TestTheGameGetsItsRankAcrossASwap(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "third") }))
	defer server.Close()
	var printed strings.Builder
	board := prometeu.Plugin{InProcess: new(plugin.Of(main)), Settings: map[string]string{"url": server.URL}}
	console, err := prometeu.Open("game.pbs", prometeu.Options{
		Contracts: []*contract.Contract{Contract()}, Plugins: map[string]prometeu.Plugin{"leaderboard": board}, Stdout: &printed})
	if err != nil {
		t.Fatal(err)
	}
	defer console.Close()
	for deadline := time.Now().Add(time.Minute); err == nil && printed.Len() == 0 && time.Now().Before(deadline); {
		if err = console.Step(); err == nil && console.Frame() == 30 {
			err = console.Swap("leaderboard", board)
		}
	}
	if printed.String() != "You are third\n" || err != nil {
		t.Errorf("the game printed %q (%v)", printed.String(), err)
	}
}
