//go:build !js

package plugin

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"

	"github.com/prometeu-go/prometeu/sdk/wire"
	"github.com/prometeu-go/prometeu/sdk/wire/grpcstream"
)

// Serve is a plugin's main function. It returns when the console has closed
// the connection or died, and ends the process if the plugin can't go on.
//
// A plugin started by hand with the argument --attach, under a debugger say,
// prints how to attach a console to it, and waits for one.
func Serve(p Plugin) {
	answerProbe(p)
	done := make(chan error, 1)
	stdout, stderr := os.Stdout, os.Stderr
	config := &goplugin.ServeConfig{
		HandshakeConfig: grpcstream.Handshake,
		GRPCServer:      goplugin.DefaultGRPCServer,
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: stderr, DisableTime: true}),
		Plugins: goplugin.PluginSet{grpcstream.PluginName: &grpcstream.Plugin{Serve: func(conn wire.Conn) {
			// go-plugin reroutes these through gRPC, where a crash would lose the last lines.
			os.Stdout, os.Stderr = stdout, stderr
			done <- ServeConn(p, conn)
		}}},
	}
	if os.Getenv(grpcstream.Handshake.MagicCookieKey) == "" {
		if !slices.Contains(os.Args[1:], "--attach") {
			fmt.Fprintf(stderr, "This is %s, a Prometeu plugin. A console starts it:\n\n\tprometeu run --use DOMAIN=%s\n\n"+
				"To debug it, start it with --attach.\n", p.Name, os.Args[0])
			os.Exit(2)
		}
		if runtime.GOOS == "windows" {
			fmt.Fprintln(stderr, "--attach doesn't work on Windows, where any user could connect. Attach your debugger to the running plugin.")
			os.Exit(2)
		}
		config.Test = awaitConsole()
	}
	go func() {
		goplugin.Serve(config)
		done <- nil
	}()
	if err := <-done; err != nil {
		fmt.Fprintf(stderr, "[ERROR] %v\n", err)
		os.Exit(1)
	}
}

// AttachPrefix starts the name of a plugin that is running already: "attach:PID:SOCKET".
const AttachPrefix = "attach:"

func awaitConsole() *goplugin.ServeTestConfig {
	listening := make(chan *goplugin.ReattachConfig, 1)
	go func() {
		at := <-listening
		fmt.Printf("Waiting for a console. Name this plugin, after --use DOMAIN= or in prometeu swap, as:\n\n\t%s%d:%s\n\n",
			AttachPrefix, at.Pid, at.Addr)
	}()
	return &goplugin.ServeTestConfig{Context: context.Background(), ReattachConfigCh: listening}
}
