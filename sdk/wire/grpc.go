package wire

import (
	"context"

	goplugin "github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// Handshake is what go-plugin checks before any message is sent.
var Handshake = goplugin.HandshakeConfig{
	ProtocolVersion:  Protocol,
	MagicCookieKey:   "PROMETEU_PLUGIN",
	MagicCookieValue: "prometeu",
}

// PluginName is the one entry of every plugin's go-plugin set.
const PluginName = "domain"

const (
	serviceName = "prometeu.v1.Domain"
	methodName  = "Exchange"
)

// GRPCPlugin is the go-plugin entry for both ends: one stream of
// google.protobuf.BytesValue each way, whose bytes, joined, are the messages.
type GRPCPlugin struct {
	goplugin.NetRPCUnsupportedPlugin
	// Serve handles a connection, at the plugin's end.
	Serve func(Conn)
}

// GRPCServer registers the stream with a plugin's server.
func (p *GRPCPlugin) GRPCServer(_ *goplugin.GRPCBroker, server *grpc.Server) error {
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
func (p *GRPCPlugin) GRPCClient(ctx context.Context, _ *goplugin.GRPCBroker, client *grpc.ClientConn) (any, error) {
	ctx, cancel := context.WithCancel(ctx)
	exchange := exchangeStream()
	stream, err := client.NewStream(ctx, &exchange, "/"+serviceName+"/"+methodName, grpc.MaxCallRecvMsgSize(4<<20))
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

func grpcConn(stream grpcStream, hangUp func()) Conn {
	return newStreamConn(func(chunk []byte) error {
		return stream.SendMsg(wrapperspb.Bytes(chunk))
	}, func() ([]byte, error) {
		var chunk wrapperspb.BytesValue
		err := stream.RecvMsg(&chunk)
		return chunk.Value, err
	}, hangUp)
}
