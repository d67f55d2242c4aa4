package e2e

import (
	"archive/zip"
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// A scoreServer is HTTPS on a loopback address. It answers once it is let go.
type scoreServer struct {
	port  string
	letGo func()

	lock sync.Mutex
	keys []string
}

func (s *scoreServer) requests() []string {
	s.lock.Lock()
	defer s.lock.Unlock()
	return append([]string{}, s.keys...)
}

// newScoreMachine has the leaderboard example, and a server that its plugin trusts under the name localhost.
func newScoreMachine(t *testing.T) (m *machine, s *scoreServer, flags []string) {
	m, s = newMachine(t), new(scoreServer)
	released := make(chan struct{})
	s.letGo = sync.OnceFunc(func() { close(released) })
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		score, _ := io.ReadAll(r.Body)
		s.lock.Lock()
		s.keys = append(s.keys, r.Header.Get("Idempotency-Key"))
		s.lock.Unlock()
		<-released
		fmt.Fprintf(w, "first with %s", score)
	}))
	certificate := localhostCertificate(t)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.StartTLS()
	t.Cleanup(server.Close)
	t.Cleanup(s.letGo)
	_, s.port, _ = net.SplitHostPort(server.Listener.Addr().String())
	trusted := m.write("trusted.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})))
	m.env = append(m.env, "SSL_CERT_FILE="+trusted)
	for _, name := range []string{"game.pbs", "leaderboard.json"} {
		m.copy(filepath.Join(repository, "examples/plugins/leaderboard", name), name)
	}
	m.copy(program(t, "./examples/plugins/leaderboard"), "scores")
	return m, s, []string{"--set=leaderboard.url=https://localhost:" + s.port, "--allow=leaderboard=env:SSL_CERT_FILE", "--allow=leaderboard=read:" + trusted}
}

func localhostCertificate(t *testing.T) tls.Certificate {
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{DNSNames: []string{"localhost"}, NotAfter: time.Now().Add(time.Hour)}
	encoded, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	return tls.Certificate{Certificate: [][]byte{encoded}, PrivateKey: private}
}

// copy brings a file to the machine, as one that can be run.
func (m *machine) copy(from, name string) {
	m.t.Helper()
	content, err := os.ReadFile(from)
	if err == nil {
		err = os.Chmod(m.write(name, string(content)), 0o755)
	}
	if err != nil {
		m.t.Fatal(err)
	}
}

func TestANetworkDomainReachesAPlayerAndNeverStopsTheGame(t *testing.T) {
	t.Parallel()
	m, server, flags := newScoreMachine(t)
	grant := "connect:localhost:" + server.port
	m.run(0, "build", "game.pbs", "--contract=leaderboard.json", "-o", "game.pmc")
	wantText(t, m.run(3, "run", "game.pmc", "--headless").stderr.String(), `no domain "leaderboard"`, "prometeu plugin install")
	m.run(0, "plugin", "pack", "leaderboard", "./scores", "--contract=leaderboard.json", "--grant", grant, "-o", "scores.pmplugin")
	wantText(t, m.run(0, "plugin", "install", "scores.pmplugin", "--grant").stderr.String(), "signed with the key RW", "localhost, and no other")

	wantText(t, m.run(0, append([]string{"plugin", "check", "leaderboard", "scores"}, flags...)...).stderr.String(), grant+" is withheld")
	m.write("idle.pbs", idleGame)
	idle := m.start("run", "idle.pbs", "--headless", "--realtime")
	if rows := idle.awaitFrame(1).Domains; len(rows) != 5 || len(server.requests()) > 0 {
		t.Errorf("a game that doesn't use it runs %v, and the server has had %v", rows, server.requests())
	}
	idle.interrupt()

	c := m.start(append([]string{"run", "game.pmc", "--headless", "--realtime", "--recover", "--record=r.replay"}, flags...)...)
	eventually(t, "the score", func() bool { return len(server.requests()) == 1 })
	signal(t, domainOf(c.awaitMoreFrames(10), "leaderboard").Pid, syscall.SIGKILL)
	eventually(t, "the score again", func() bool { return len(server.requests()) == 2 })
	server.letGo()
	c.awaitText("You are first with 1200\n")
	c.interrupt()

	m.run(0, "bundle", "game.pmc", "-o", "game", flags[0], flags[1], flags[2])
	m.run(0, "plugin", "remove", "scores")
	wantText(t, m.run(0, "run", "game.pmc", "--headless", "--replay=r.replay").stdout.String(), "You are first")
	if keys := server.requests(); len(keys) != 2 || keys[0] != keys[1] {
		t.Errorf("the server should have had one key twice, and had %q", keys)
	}
	bundled := m.startProgram(m.path("game"), "--headless", "--realtime")
	bundled.awaitText("You are first with 1200\n")
	bundled.interrupt()
	if keys := server.requests(); keys[2] == keys[0] {
		t.Error("another run has the same key")
	}
}

func TestAGrantOfOneHostReachesNoOther(t *testing.T) {
	t.Parallel()
	m, server, flags := newScoreMachine(t)
	server.letGo()
	c := m.start(append([]string{"run", "game.pbs", "--headless", "--realtime", "--contract=leaderboard.json", "--use=leaderboard=./scores",
		"--allow=leaderboard=connect:127.0.0.2:" + server.port}, flags...)...)
	c.awaitText("Offline: ")
	if wantText(t, c.stdout.String(), "permission denied"); len(server.requests()) > 0 {
		t.Error("the server was reached")
	}
	c.interrupt()
}

func TestPluginReplayNamesTheFrameOfAnIdleDomain(t *testing.T) {
	t.Parallel()
	m, _, _ := newScoreMachine(t)
	m.run(0, "run", "game.pbs", "--headless", "--frames=30", "--contract=leaderboard.json", "--use=leaderboard=./scores", "--trace=leaderboard=t.trace")
	wantText(t, m.run(1, "plugin", "replay", "t.trace", "/bin/true").stdout.String(), "frame 29")
}

func TestABundleCarriesFiltersAndDisplaysWithTheirSettings(t *testing.T) {
	t.Parallel()
	m := newChainMachine(t, tap(t))
	m.run(0, "plugin", "pack", "gfx", "./display", "--name=look", "--grant=write:~/out", "-o", "look.pmplugin")
	m.run(0, "plugin", "install", "look.pmplugin", "--grant")
	m.run(0, "bundle", "game.pbs", "-o", "game", "--use=gfx=look", "--set=gfx.out=~/out/shown", "--filter=gfx=grey",
		"--use=audio=headless", "--mirror=audio=./audio", "--set=audio.audio.out=~/out/heard", "--allow=audio.audio=write:out")
	player := newMachine(t)
	c := player.startProgram(m.path("game"), "--frames=20")
	c.wait(0)
	if !strings.Contains(player.read("out/shown"), "7BEF") || player.read("out/heard") == "" || c.stderr.String() != "" {
		t.Errorf("the player was shown %q, and told %s", player.read("out/shown"), c.stderr.String())
	}
}

func TestPackagesAreSigned(t *testing.T) {
	t.Parallel()
	m, stranger := newMachine(t), newMachine(t)
	for _, author := range []*machine{m, stranger} {
		author.write("mine", "#!/bin/sh\n")
		author.run(0, "plugin", "pack", "gfx", "./mine", "-o", "p.pmplugin")
	}
	rewrite := func(name string, change func(name string, content []byte) []byte) {
		original, _ := zip.OpenReader(m.path("p.pmplugin"))
		defer original.Close()
		var out bytes.Buffer
		archive := zip.NewWriter(&out)
		for _, file := range original.File {
			content, _ := fs.ReadFile(original, file.Name)
			if content = change(file.Name, content); content != nil {
				entry, _ := archive.Create(file.Name)
				_, _ = entry.Write(content)
			}
		}
		_ = archive.Close()
		m.write(name, out.String())
	}
	rewrite("changed.pmplugin", func(_ string, content []byte) []byte {
		return bytes.ReplaceAll(content, []byte("[]"), []byte(`["sound"]`))
	})
	rewrite("unsigned.pmplugin", func(name string, content []byte) []byte {
		return map[bool][]byte{false: content}[strings.HasSuffix(name, ".minisig")]
	})
	wantText(t, m.run(1, "plugin", "install", "changed.pmplugin", "--grant").stderr.String(), "signature doesn't verify")
	wantText(t, m.run(0, "plugin", "install", "unsigned.pmplugin").stderr.String(), "unsigned")
	m.run(0, "plugin", "install", "p.pmplugin")
	m.run(0, "plugin", "install", "p.pmplugin")
	for _, other := range []string{stranger.path("p.pmplugin"), "unsigned.pmplugin"} {
		wantText(t, m.run(1, "plugin", "install", other, "--grant").stderr.String(), "another author", "--replace")
	}
	m.run(0, "plugin", "install", stranger.path("p.pmplugin"), "--replace")
}
