package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// userFolders are where drivers look for the user's settings and sockets.
// One that is unknown is empty, which makes the paths under it relative and so ignored.
type userFolders struct{ home, config, runtime string }

// shareUserFolders tells the program where the user's folders are. It still
// reaches only what is allowed inside them.
func (a *access) shareUserFolders() userFolders {
	a.pass("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "LD_LIBRARY_PATH") // NixOS and Guix name their drivers in the last
	home := os.Getenv("HOME")
	return userFolders{home, cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), os.Getenv("XDG_RUNTIME_DIR")}
}

// allowMatches allows what exists now under each pattern.
func (a *access) allowMatches(use use, patterns ...string) {
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern) // the patterns are constants, and well formed
		a.allow(use, matches...)
	}
}

// inFolder resolves a socket's name, which may be a whole path.
func inFolder(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

func (a *access) allowDisplay(cache string) {
	user := a.shareUserFolders()

	a.pass("DISPLAY", "XAUTHORITY", "XCURSOR_THEME", "XCURSOR_SIZE", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE")
	a.passFamilies("XKB_DEFAULT_")
	if socket := x11Socket(os.Getenv("DISPLAY")); socket != "" {
		a.allow(useSocket, socket)
		a.abstractSockets = append(a.abstractSockets, "@"+socket) // clients try this first, and give up if it is forbidden
	}
	a.allow(useSocket, inFolder(user.runtime, cmp.Or(os.Getenv("WAYLAND_DISPLAY"), "wayland-0")))
	a.allow(useRead, cmp.Or(os.Getenv("XAUTHORITY"), filepath.Join(user.home, ".Xauthority")),
		filepath.Join(user.home, ".icons"), filepath.Join(user.home, ".local/share/icons"), "/etc/X11/cursors")

	// Mesa, and the loaders that choose a driver. They identify a card through sysfs.
	a.pass("LP_NUM_THREADS", "DRI_PRIME", "vblank_mode")
	a.passFamilies("LIBGL_", "MESA_", "GALLIUM_", "__GLX_", "__EGL_")
	a.allow(useDevice, "/dev/dri", "/dev/dxg")
	a.allow(useRead, "/etc/drirc", filepath.Join(user.home, ".drirc"), "/etc/glvnd", "/etc/egl", "/etc/vulkan", "/opt/amdgpu",
		"/sys/devices", "/sys/dev/char", "/sys/class/drm", "/sys/bus/pci")

	// NVIDIA's own driver. Its sockets, and its way of opening the root folder, are the broker's.
	a.passFamilies("__GL_", "__NV_")
	a.allowMatches(useDevice, "/dev/nvidia[0-9]*")
	a.allow(useDevice, "/dev/nvidiactl", "/dev/nvidia-modeset")
	a.allow(useRead, "/proc/driver/nvidia", "/proc/modules", "/proc/devices", "/sys/module/nvidia", "/etc/nvidia",
		filepath.Join(user.home, ".nv/nvidia-application-profiles-rc"), filepath.Join(user.home, ".nv/nvidia-application-profiles-rc.d"),
		filepath.Join(user.home, ".nv/nvidia-application-profile-globals-rc"))

	// Other programs run the shaders in the user's own cache, so a plugin must not write there.
	if cache != "" && os.MkdirAll(cache, 0o700) == nil {
		a.allow(useWrite, cache)
		a.set("XDG_CACHE_HOME", cache)
	}
	a.allowGamepads("/dev/input", "/sys/class/input")
}

// x11Socket is the socket of a local display such as ":1.0", or empty.
func x11Socket(display string) string {
	host, screen, _ := strings.Cut(display, ":")
	number, _, _ := strings.Cut(screen, ".")
	if number == "" || (host != "" && host != "unix") {
		return ""
	}
	return "/tmp/.X11-unix/X" + number
}

func (a *access) allowSound() {
	user := a.shareUserFolders()

	// PulseAudio, and PipeWire's stand-in for it.
	a.pass("PULSE_SERVER", "PULSE_SINK", "PULSE_COOKIE", "PULSE_CLIENTCONFIG", "PULSE_RUNTIME_PATH", "PULSE_LATENCY_MSEC")
	a.allow(useRead, "/etc/pulse", "/etc/machine-id", os.Getenv("PULSE_COOKIE"), os.Getenv("PULSE_CLIENTCONFIG"),
		filepath.Join(user.config, "pulse"), filepath.Join(user.home, ".pulse-cookie"))
	a.allowPulseServer(user)

	a.pass("PIPEWIRE_REMOTE", "PIPEWIRE_RUNTIME_DIR", "PIPEWIRE_LATENCY", "PIPEWIRE_NODE")
	pipeWireFolder := cmp.Or(os.Getenv("PIPEWIRE_RUNTIME_DIR"), user.runtime)
	a.allow(useSocket, inFolder(pipeWireFolder, cmp.Or(os.Getenv("PIPEWIRE_REMOTE"), "pipewire-0")), "/run/pipewire/pipewire-0")
	a.allow(useRead, "/etc/pipewire", filepath.Join(user.config, "pipewire"))

	// ALSA. Its software mixer looks up the audio group.
	a.passFamilies("ALSA_")
	a.allow(useDevice, "/dev/snd")
	a.allow(useRead, "/etc/asound.conf", "/etc/alsa", "/var/lib/alsa", "/etc/group", "/proc/asound",
		filepath.Join(user.home, ".asoundrc"), filepath.Join(user.config, "alsa"))
	a.allow(useRead, filepath.SplitList(os.Getenv("ALSA_CONFIG_PATH"))...)
}

func (a *access) allowPulseServer(user userFolders) {
	if servers := os.Getenv("PULSE_SERVER"); servers != "" {
		for server := range strings.FieldsSeq(servers) {
			// An entry may start with the machine's id in braces.
			server = server[strings.IndexByte(server, '}')+1:]
			a.allow(useSocket, strings.TrimPrefix(server, "unix:"))
		}
		return
	}
	runtime := cmp.Or(os.Getenv("PULSE_RUNTIME_PATH"), filepath.Join(user.runtime, "pulse"))
	for _, socket := range []string{filepath.Join(runtime, "native"), "/run/pulse/native"} {
		if _, err := os.Stat(socket); err == nil && filepath.IsAbs(socket) {
			a.allow(useSocket, socket)
			// Left to find the socket itself, the client first tries to own and chmod its folder.
			a.set("PULSE_SERVER", "unix:"+socket)
			return
		}
	}
}
