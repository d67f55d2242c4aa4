package pulse

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/prometeu-go/prometeu/internal/testenv"
)

// A Route is a way from ALSA's default device to a sound server.
type Route string

// The routes that desktops have.
const (
	PulseAudio    Route = "pulseaudio"
	PipeWirePulse Route = "pipewire-pulse"
	PipeWireALSA  Route = "pipewire-alsa"
)

// NewWithPeriod returns a sink that is playing and being recorded. It takes that many samples at a time, whatever
// a program with its Env asks for.
func NewWithPeriod(t testing.TB, route Route, period int) *Sink {
	t.Helper()
	s := Unplugged(t)
	s.route, s.period = route, period
	if route == PipeWireALSA {
		s.write("alsa.conf", fmt.Sprintf("pcm_type.pipewire.lib %q\npcm.default { type pipewire }\n", pipeWireALSALibrary(t)))
	}
	s.Plug()
	return s
}

// pipeWireALSALibrary is installed, or else where scripts/packages.sh unpacks it.
func pipeWireALSALibrary(t testing.TB) string {
	for _, folder := range []string{"/usr/lib/*/alsa-lib", "/usr/lib*/alsa-lib", "/usr/local/lib/alsa-lib"} {
		if found, _ := filepath.Glob(folder + "/libasound_module_pcm_pipewire.so"); len(found) > 0 {
			return found[0]
		}
	}
	testenv.Missing(t, "pipewire-alsa")
	return ""
}

func (s *Sink) startServer(socket string, command ...string) {
	os.Remove(s.path(socket))
	s.start(exec.Command(command[0], command[1:]...))
	s.await("the sound server's socket", func() bool {
		_, err := os.Stat(s.path(socket))
		return err == nil
	})
}

func (s *Sink) recorder() *exec.Cmd {
	return exec.Command("parec", "--device=speaker.monitor", "--raw", "--format=s16le", "--rate=48000", "--channels=2",
		fmt.Sprint("--latency=", cmp.Or(s.period, Rate/200)*sampleBytes))
}

func (s *Sink) startPulseAudio() {
	testenv.Need(s.t, "pulseaudio", "parec")
	s.startServer("socket", "pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
		"--realtime=no", "--high-priority=no", "--log-level=0",
		"-L", "module-null-sink sink_name=speaker rate=48000 channels=2 format=s16le norewinds=1",
		"-L", "module-native-protocol-unix auth-anonymous=1 socket="+s.path("socket"))
}

const pipeWireConfig = `
context.properties = {
	core.daemon = true  core.name = pipewire-0  support.dbus = false  default.clock.rate = 48000
	default.clock.quantum = %[1]d  default.clock.min-quantum = %[1]d  default.clock.max-quantum = %[1]d
}
context.spa-libs = { audio.convert.* = audioconvert/libspa-audioconvert  support.* = support/libspa-support }
context.modules = [
	{ name = libpipewire-module-protocol-native } { name = libpipewire-module-metadata } { name = libpipewire-module-spa-node-factory }
	{ name = libpipewire-module-client-node } { name = libpipewire-module-access } { name = libpipewire-module-adapter }
	{ name = libpipewire-module-link-factory } { name = libpipewire-module-session-manager }
]
context.objects = [ { factory = metadata  args = { metadata.name = default } } { factory = adapter  args = {
	factory.name = support.null-audio-sink  node.name = speaker  media.class = Audio/Sink  audio.position = "FL,FR"
} } ]
`

const pipeWirePulseConfig = `
context.properties = { support.dbus = false }
context.spa-libs = { audio.convert.* = audioconvert/libspa-audioconvert  support.* = support/libspa-support }
context.modules = [
	{ name = libpipewire-module-protocol-native } { name = libpipewire-module-client-node } { name = libpipewire-module-adapter }
	{ name = libpipewire-module-metadata } { name = libpipewire-module-protocol-pulse  args = { server.address = [ "unix:%s" ] } }
]
`

func (s *Sink) startPipeWire() {
	testenv.Need(s.t, "pipewire", "pipewire-pulse", "pw-metadata", "wireplumber", "parec")
	s.write("daemon.conf", fmt.Sprintf(pipeWireConfig, s.period))
	s.write("pulse.conf", fmt.Sprintf(pipeWirePulseConfig, s.path("socket")))
	s.startServer("pipewire-0", "pipewire", "-c", s.path("daemon.conf"))
	s.start(exec.Command("pw-metadata", "0", "default.audio.sink", `{"name":"speaker"}`, "Spa:String:JSON"))
	// WirePlumber's policy links streams to the sink. Its other parts would look for the machine's devices.
	policyOnly := []string{"--profile", "policy"}
	if _, err := os.Stat("/usr/share/wireplumber/policy.conf"); err == nil { // before version 0.5
		policyOnly = []string{"--config-file", "policy.conf"}
	}
	s.start(exec.Command("wireplumber", policyOnly...))
	s.startServer("socket", "pipewire-pulse", "-c", s.path("pulse.conf"))
}
