package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prometeu-go/prometeu/internal/runtimes"
	"github.com/prometeu-go/prometeu/internal/web"
	"github.com/prometeu-go/prometeu/sdk/cart"
)

// webFlags are run's flags for playing in a browser.
type webFlags struct {
	cmd     *cobra.Command
	enabled bool
	port    int
}

// usualPort is the same from run to run, since a browser keeps saves by the page's address.
const usualPort = 8320

func (f *webFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().BoolVar(&f.enabled, "web", false, "serve the game to a browser on this machine, and print its address")
	cmd.Flags().IntVar(&f.port, "port", usualPort, "the `port` of --web; 0 is any that is free")
}

// check refuses the flags that a page would pass over in silence.
func (f *webFlags) check() (err error) {
	flags := f.cmd.Flags()
	if !f.enabled && flags.Changed("port") {
		return errors.New("--port goes with --web")
	}
	flags.Visit(func(flag *pflag.Flag) {
		if f.enabled && !slices.Contains([]string{"web", "port", "watch", "frames", "seed", "log-level", "contract"}, flag.Name) {
			err = fmt.Errorf("--%s has no meaning in a browser; --web takes --watch, --port, --frames and --seed", flag.Name)
		}
	})
	return err
}

func (f *webFlags) listen() (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(f.port))
	if err != nil && !f.cmd.Flags().Changed("port") {
		return net.Listen("tcp", "127.0.0.1:0")
	}
	return listener, err
}

// serveWeb serves a game, and with --watch its later builds, until it is interrupted.
func (r *run) serveWeb(cartridge *cart.Cartridge) error {
	cmd := r.web.cmd
	runtime, err := runtimes.Find(runtimes.Web)
	if err != nil {
		return err
	}
	server := new(web.Server)
	publish := func(cartridge *cart.Cartridge) error {
		site, err := web.NewSite(runtime, cartridge)
		if err != nil {
			return err
		}
		return server.Publish(site)
	}
	if err := publish(cartridge); err != nil {
		return err
	}
	listener, err := r.web.listen()
	if err != nil {
		return err
	}
	defer context.AfterFunc(cmd.Context(), func() { _ = listener.Close() })()
	if r.builds != nil {
		go r.publishBuilds(server, publish)
	}
	address := url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/"}
	query := url.Values{}
	for _, name := range []string{"frames", "seed"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			query.Set(name, flag.Value.String())
		}
	}
	address.RawQuery = query.Encode()
	fmt.Fprintln(cmd.OutOrStdout(), address.String())
	r.Options.Log.Info("open that address in a browser; Ctrl-C stops serving")
	return http.Serve(listener, server)
}

func (r *run) publishBuilds(server *web.Server, publish func(*cart.Cartridge) error) {
	for build := range r.builds {
		if problem := r.reportRebuild(build); problem != "" {
			server.ShowProblem(problem)
		} else if err := publish(build.Cartridge); err != nil {
			r.Options.Log.Error(err.Error())
			server.ShowProblem(err.Error())
		}
	}
}
