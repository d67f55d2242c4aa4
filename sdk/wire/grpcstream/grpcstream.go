// Package grpcstream carries the protocol's messages over go-plugin's gRPC connection.
//
// It is the carrier that every plugin serves, in any language: one stream of bytes each way.
package grpcstream

import (
	"context"

	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/prometeu-go/prometeu/sdk/wire"
)

// Handshake is what go-plugin checks before any message is sent.
var Handshake = goplugin.HandshakeConfig{
	ProtocolVersion:  wire.Protocol,
	MagicCookieKey:   "PROMETEU_PLUGIN",
	MagicCookieValue: "prometeu",
}

// PluginName is the one entry of every plugin's go-plugin set.
const PluginName = "domain"

const (
	serviceName = "prometeu.v1.Domain"
	methodName  = "Exchange"
	fullMethod  = "/" + serviceName + "/" + methodName
)

// OnlyExchange is for the core's dial. go-plugin would also open its broker and
// output streams, on which a plugin could send without any limit.
func OnlyExchange() grpc.DialOption {
	return grpc.WithStreamInterceptor(func(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn,
		method string, open grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
		if method != fullMethod {
			return nil, status.Error(codes.Unimplemented, "the console opens only its own stream")
		}
		return open(ctx, desc, conn, method, options...)
	})
}

// Plugin is the go-plugin entry for both ends: one stream of
// google.protobuf.BytesValue each way, whose bytes, joined, are the messages.
type Plugin struct {
	goplugin.NetRPCUnsupportedPlugin
	// Serve handles a connection, at the plugin's end.
	Serve func(wire.Conn)
}

// GRPCServer registers the stream with a plugin's server.
func (p *Plugin) GRPCServer(_ *goplugin.GRPCBroker, server *grpc.Server) error {
	exchange := exchangeStream()
	exchange.Handler = func(_ any, stream grpc.ServerStream) error {
		conn := grpcConn(stream, func() {})
		defer conn.Close()
		p.Serve(conn)
		return nil
	}
	server.RegisterService(&grpc.ServiceDesc{ServiceName: serviceName, Streams: []grpc.StreamDesc{exchange}}, nil)
	return nil
}

// GRPCClient opens the stream, and gives it as a Conn.
func (p *Plugin) GRPCClient(ctx context.Context, _ *goplugin.GRPCBroker, client *grpc.ClientConn) (any, error) {
	ctx, cancel := context.WithCancel(ctx)
	exchange := exchangeStream()
	stream, err := client.NewStream(ctx, &exchange, fullMethod, grpc.MaxCallRecvMsgSize(4<<20))
	if err != nil {
		cancel()
		return nil, err
	}
	return grpcConn(stream, cancel), nil
}

func exchangeStream() grpc.StreamDesc {
	return grpc.StreamDesc{StreamName: methodName, ServerStreams: true, ClientStreams: true}
}

type grpcStream interface {
	SendMsg(message any) error
	RecvMsg(message any) error
}

func grpcConn(stream grpcStream, hangUp func()) wire.Conn {
	return wire.NewStream(func(chunk []byte) error {
		return stream.SendMsg(wrapperspb.Bytes(chunk))
	}, func() ([]byte, error) {
		var chunk wrapperspb.BytesValue
		err := stream.RecvMsg(&chunk)
		return chunk.Value, err
	}, hangUp)
}
