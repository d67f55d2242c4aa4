package main

import (
	"context"
	"os"
	"os/exec"
	"time"

	"github.com/hashicorp/go-hclog"
	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// stockPlugin is go-plugin as it is usually used: one unary gRPC call for each request.
// This program is its own plugin process.
type stockPlugin struct {
	goplugin.NetRPCUnsupportedPlugin
}

var stockHandshake = goplugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: "BENCH_STOCK_PLUGIN", MagicCookieValue: "yes"}

func stockPlugins() goplugin.PluginSet { return goplugin.PluginSet{"stock": stockPlugin{}} }

// serveStockPlugin serves, if that is what this process was started for, and reports whether it was.
func serveStockPlugin() bool {
	if os.Getenv(stockHandshake.MagicCookieKey) == "" {
		return false
	}
	goplugin.Serve(&goplugin.ServeConfig{HandshakeConfig: stockHandshake, Plugins: stockPlugins(), GRPCServer: goplugin.DefaultGRPCServer})
	return true
}

func (stockPlugin) GRPCServer(_ *goplugin.GRPCBroker, server *grpc.Server) error {
	echo := func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		number := new(wrapperspb.Int64Value)
		return number, decode(number)
	}
	server.RegisterService(&grpc.ServiceDesc{ServiceName: "bench.Stock",
		Methods: []grpc.MethodDesc{{MethodName: "Echo", Handler: echo}}}, nil)
	return nil
}

func (stockPlugin) GRPCClient(_ context.Context, _ *goplugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

// timeStockCall gives the time of one call, made back to back, in the fastest of some rounds.
func timeStockCall(rounds int) (best time.Duration, err error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	client := goplugin.NewClient(&goplugin.ClientConfig{HandshakeConfig: stockHandshake, Plugins: stockPlugins(),
		Cmd: exec.Command(self), AllowedProtocols: []goplugin.Protocol{goplugin.ProtocolGRPC}, Logger: hclog.NewNullLogger()})
	defer client.Kill()
	protocol, err := client.Client()
	if err != nil {
		return 0, err
	}
	const calls = 5000
	conn := protocol.(*goplugin.GRPCClient).Conn
	for round := range rounds + 1 {
		start := time.Now()
		for i := range int64(calls) {
			if err := conn.Invoke(context.Background(), "/bench.Stock/Echo", wrapperspb.Int64(i), new(wrapperspb.Int64Value)); err != nil {
				return 0, err
			}
		}
		if each := time.Since(start) / calls; round == 0 || each < best {
			best = each
		}
	}
	return best, nil
}
