//go:build !js

package plugin

import (
	"runtime"
	"sync/atomic"
)

// probe, if set, takes the plugin that Serve is given.
var probe atomic.Pointer[Plugin]

// Of runs a plugin's main function as far as Serve, and gives the plugin that it would serve. It is for tests, one at a time.
func Of(main func()) Plugin {
	var served Plugin
	probe.Store(&served)
	defer probe.Store(nil)
	done := make(chan struct{})
	go func() {
		defer close(done)
		main()
	}()
	if <-done; served.Open == nil {
		panic("main returned without serving a plugin")
	}
	return served
}

// IsProbed reports whether Of is running main, which should then open no window or device.
func IsProbed() bool { return probe.Load() != nil }

func answerProbe(p Plugin) {
	if served := probe.Load(); served != nil {
		*served = p
		runtime.Goexit()
	}
}
