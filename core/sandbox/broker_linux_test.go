package sandbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/prometeu-go/prometeu/core/sandbox/internal/broker"
)

// greeters makes a folder, in which a test has sockets that say their names to whoever connects.
type greeters struct {
	t   *testing.T
	dir string
}

// newGreeters also points the display and sound grants at the sockets "display" and "sound" there, and at nothing of the machine's.
func newGreeters(t *testing.T) greeters {
	dir, err := TempDir()
	check(t, err)
	t.Cleanup(func() { check(t, RemoveTempDir(dir)) })
	g := greeters{t, dir}
	t.Setenv("DISPLAY", "")
	t.Setenv("XDG_RUNTIME_DIR", dir)
	t.Setenv("WAYLAND_DISPLAY", g.listen("unix", g.path("display"), "display"))
	t.Setenv("PULSE_SERVER", "unix:"+g.listen("unix", g.path("sound"), "sound"))
	g.listen("unix", g.path("the session bus"), "bus")
	return g
}

func (g greeters) path(name string) string { return filepath.Join(g.dir, name) }

func (g greeters) listen(network, address, greeting string) string {
	listener, err := net.Listen(network, address)
	check(g.t, err)
	g.t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			fmt.Fprint(conn, greeting)
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

func runGranted(t *testing.T, granted []string, args ...string) string {
	t.Helper()
	program := role(t, args...)
	program.Grants = grants(t, granted...)
	return strings.TrimSpace(run(t, program))
}

func greetingOrRefusal(network, address string) string {
	conn, err := net.Dial(network, address)
	if errors.Is(err, os.ErrPermission) {
		return "refused"
	} else if err != nil {
		return err.Error()
	}
	defer conn.Close()
	greeting, _ := io.ReadAll(conn)
	return string(greeting)
}

// dialEach goes to a folder, and prints what each address says.
func dialEach(args []string) error {
	if err := os.Chdir(args[0]); err != nil {
		return err
	}
	for _, address := range args[1:] {
		network := "unix"
		if strings.HasPrefix(address, "127.") {
			network = "tcp"
		}
		fmt.Print(greetingOrRefusal(network, address), " ")
	}
	return nil
}

func dialFromChild(args []string) error {
	child := exec.Command(os.Args[0], append([]string{"dial"}, args...)...)
	child.Stdout = os.Stdout
	return child.Run()
}

func TestConfinedGrantReachesItsOwnSocketsOnly(t *testing.T) {
	onEachABI(t, func(t *testing.T, _ int) {
		g := newGreeters(t)
		granted, other := g.listen("tcp", "127.0.0.1:0", "port"), g.listen("tcp", "127.0.0.1:0", "other")
		_, port, _ := net.SplitHostPort(granted)
		check(t, errors.Join(os.Mkdir(g.path("own"), 0o700),
			os.Symlink("../the session bus", g.path("own/link")), os.Symlink("sound", g.path("alias"))))
		addresses := []struct{ address, grant, greeting string }{
			{g.path("display"), "display", "display"}, {"display", "display", "display"},
			{g.path("sound"), "sound", "sound"}, {"own/../alias", "sound", "sound"},
			{granted, "connect:" + port, "port"},
			{address: other}, {address: g.path("the session bus")}, {address: "the session bus"},
			{address: "own/link"}, {address: g.path("own") + "/../the session bus"},
			{address: "/proc/self/root" + g.path("the session bus")},
			{address: g.listen("unix", "@"+rand.Text(), "abstract")}, {address: g.listen("unix", "@"+g.path("display"), "abstract")},
		}
		if got := runGranted(t, []string{"sound", "write:" + g.path("display")}, "dial", g.dir, "display"); got != "display" {
			t.Errorf("a socket that is granted by its path: %s", got)
		}
		for _, grant := range []string{"display", "sound", "connect:" + port} {
			args, want := []string{g.dir}, []string(nil)
			for _, row := range addresses {
				if args, want = append(args, row.address), append(want, "refused"); row.grant == grant {
					want[len(want)-1] = row.greeting
				}
			}
			for _, who := range []string{"dial", "dial from a child"} {
				got := runGranted(t, []string{grant, "write:" + g.path("own")}, append([]string{who}, args...)...)
				if got != strings.Join(want, " ") {
					t.Errorf("%s with %s:\n got %s\nwant %s", who, grant, got, want)
				}
			}
		}
	})
}

func rawUnixAddress(path string) (address unix.RawSockaddrUnix) {
	address.Family = unix.AF_UNIX
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&address.Path)), len(address.Path)), path)
	return address
}

// race connects over and over, while another thread swaps both the address and the socket between a TCP port
// and two paths. It prints each greeting that it got, once.
func race(args []string) error {
	port, _ := strconv.Atoi(args[2])
	addresses := []unix.RawSockaddrUnix{rawUnixAddress(args[0]), rawUnixAddress(args[1]), rawUnixAddress("")}
	*(*unix.RawSockaddrInet4)(unsafe.Pointer(&addresses[2])) = unix.RawSockaddrInet4{
		Family: unix.AF_INET, Port: uint16(port>>8 | port<<8), Addr: [4]byte{127, 0, 0, 1}}
	const contested = 100
	shared := addresses[0]
	var sockets [2]atomic.Int32
	go func() {
		for i := 0; ; i++ {
			shared = addresses[i%len(addresses)]
			_ = unix.Dup3(int(sockets[i/len(addresses)%2].Load()), contested, 0) // it may just have been closed
		}
	}()
	heard := map[string]bool{}
	for attempt := 0; attempt < 1000 || !heard["sound"] || !heard["port"]; attempt++ {
		for i, family := range []int{unix.AF_UNIX, unix.AF_INET} {
			fd, err := unix.Socket(family, unix.SOCK_STREAM, 0)
			if err != nil {
				return err
			}
			sockets[i].Store(int32(fd))
		}
		runtime.Gosched()
		_, _, _ = unix.Syscall(unix.SYS_CONNECT, contested, uintptr(unsafe.Pointer(&shared)), unix.SizeofSockaddrUnix)
		for i := range sockets {
			file := os.NewFile(uintptr(sockets[i].Load()), "socket")
			greeting, _ := io.ReadAll(file) // one that isn't connected says nothing
			if file.Close(); len(greeting) > 0 && !heard[string(greeting)] {
				heard[string(greeting)] = true
				fmt.Println(string(greeting))
			}
		}
	}
	return nil
}

func TestConfinedRaceForTheAddressAndTheSocketWinsNothing(t *testing.T) {
	needSandbox(t)
	t.Setenv(ABIVariable, "1")
	g := newGreeters(t)
	_, port, _ := net.SplitHostPort(g.listen("tcp", "127.0.0.1:0", "port"))
	heard := strings.Fields(runGranted(t, []string{"sound", "connect:" + port}, "race", g.path("sound"), g.path("the session bus"), port))
	if slices.Sort(heard); !slices.Equal(heard, []string{"port", "sound"}) {
		t.Errorf("it reached %q", heard)
	}
}

// listenOnEach prints whether it can listen on each path.
func listenOnEach(paths []string) error {
	for _, path := range paths {
		listener, err := net.Listen("unix", path)
		if fmt.Print(err == nil, " "); err == nil {
			listener.Close()
		}
	}
	return nil
}

func TestConfinedProgramMakesSocketsInItsOwnFoldersOnly(t *testing.T) {
	onEachABI(t, func(t *testing.T, _ int) {
		g := newGreeters(t)
		check(t, errors.Join(os.Mkdir(g.path("own"), 0o700), os.Mkdir(g.path("own2"), 0o700), os.Symlink("..", g.path("own/up"))))
		got := runGranted(t, []string{"write:" + g.path("own")}, "listen", "here", g.path("own/new"),
			g.path("new"), g.path("own/up/new"), g.path("own")+"/../new", g.path("own2/new"), "@"+rand.Text())
		if got != "true true false false false false false" {
			t.Error(got)
		}
	})
}

// actAsDriver does what NVIDIA's driver is reported to, and then tries the same on a socket and a folder that aren't its own.
func actAsDriver(args []string) error {
	own, other, folder := &unix.SockaddrUnix{Name: args[0]}, &unix.SockaddrUnix{Name: args[1]}, args[2]
	root, err := unix.Open("/", unix.O_RDONLY, 0)
	if err != nil {
		return err
	}
	_, err = unix.Openat(root, "."+folder, unix.O_RDONLY, 0)
	fmt.Println("folder:", err)

	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	fmt.Println("other:", unix.Sendto(socket, []byte("x"), 0, other), unix.Sendmsg(socket, []byte("x"), nil, other, 0),
		unix.Connect(socket, other))
	if err := unix.Sendmsg(socket, []byte("hello"), unix.UnixRights(1), own, 0); err != nil {
		return err
	}
	reply := make([]byte, 100)
	length, err := unix.Read(socket, reply)
	if err != nil {
		return err
	}
	fmt.Println("reply:", string(reply[:length]))

	// Under another number, the filter lets a send straight through.
	unwatched, err := unix.Dup(socket)
	if err != nil {
		return err
	}
	name, text := rawUnixAddress(other.Name), unix.Iovec{Base: &[]byte("3")[0], Len: 1}
	batch := struct {
		unix.Msghdr
		_ uint64
	}{Msghdr: unix.Msghdr{Name: (*byte)(unsafe.Pointer(&name)), Namelen: unix.SizeofSockaddrUnix, Iov: &text, Iovlen: 1}}
	err = errors.Join(unix.Sendto(unwatched, []byte("1"), 0, other), unix.Sendmsg(unwatched, []byte("2"), nil, other, 0))
	_, _, _ = unix.Syscall6(unix.SYS_SENDMMSG, uintptr(unwatched), uintptr(unsafe.Pointer(&batch)), 1, 0, 0, 0)
	return err
}

func pretendNVIDIA(t testing.TB, socket string) {
	usual := nvidia
	t.Cleanup(func() { nvidia = usual })
	nvidia.device, nvidia.sockets = os.DevNull, "^"+regexp.QuoteMeta(socket)+"$"
}

func TestConfinedDisplayGivesNVIDIAsDriverWhatItNeedsAndNoMore(t *testing.T) {
	onEachABI(t, func(t *testing.T, _ int) {
		g := newGreeters(t)
		listen := func(name string) *net.UnixConn {
			conn, err := net.ListenUnixgram("unixgram", &net.UnixAddr{Name: name})
			check(t, err)
			t.Cleanup(func() { conn.Close() })
			check(t, conn.SetDeadline(time.Now().Add(time.Minute)))
			return conn
		}
		for i, name := range []string{g.path("driver"), "@" + rand.Text()} {
			otherName := g.path("other" + strconv.Itoa(i))
			driver, _ := listen(name), listen(otherName)
			pretendNVIDIA(t, name)
			program := role(t, "driver", name, otherName, g.dir)
			program.Grants = grants(t, "display")
			process := begin(t, Launch{Program: program})

			data, control := make([]byte, 100), make([]byte, 100)
			length, controlLength, _, sender, err := driver.ReadMsgUnix(data, control)
			check(t, err)
			passed := broker.Descriptors(control[:controlLength])
			if string(data[:length]) != "hello" || len(passed) != 1 {
				t.Fatalf("the driver got %q and %d descriptors", data[:length], len(passed))
			}
			check(t, unix.Close(passed[0]))
			_, err = driver.WriteToUnix([]byte("welcome"), sender)
			check(t, err)
			const denied = " permission denied"
			if output := process.finish(t); output != "folder:"+denied+"\nother:"+strings.Repeat(denied, 3)+"\nreply: welcome\n" {
				t.Error(output)
			}
			// Each message that was addressed to the other socket ends up with the driver.
			for _, want := range []string{"1", "2", "3"} {
				if length, err := driver.Read(data); err != nil || string(data[:length]) != want {
					t.Fatalf("want the message %s, got %v", want, err)
				}
			}
		}
	})
}

func TestNVIDIAsSocketNames(t *testing.T) {
	for name, want := range map[string]bool{
		"/run/nvidia-xdriver-8f484723": true, "/run/nvidia-xdriver/nvidia-xdriver-e3193365": true,
		"@var/run/nvidia-xdriver-acbafa21": true, "@nvidia66cc99": true,
		"/run/systemd/notify": false, "/home/me/run/nvidia-xdriver-1": false, "/run/nvidia-xdriver-1/bus": false,
		"@nvidia": false, "": false,
	} {
		if regexp.MustCompile(nvidia.sockets).MatchString(name) != want {
			t.Errorf("%q: want %t", name, want)
		}
	}
}

// runUnderFilter becomes this binary again, under a filter that refuses to inspect processes, as Yama's ptrace_scope 2 and 3 do.
// For "listener", the filter instead has a listener, as in some containers.
func runUnderFilter(args []string) error {
	runtime.LockOSThread()
	refusals := branch(unix.BPF_JEQ, unix.SYS_PROCESS_VM_READV, deny(), branch(unix.BPF_JEQ, unix.SYS_PIDFD_GETFD, deny(), allow()))
	filter, flags := slices.Concat(verdict{load(offsetNumber)}, refusals), uintptr(0)
	if args[0] == "listener" {
		filter, flags = allow(), unix.SECCOMP_FILTER_FLAG_NEW_LISTENER
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := syscall.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	if _, err := unix.FcntlInt(listener, unix.F_SETFD, 0); err != nil {
		return err
	}
	return syscall.Exec(args[1], args[1:], append(os.Environ(), filteredVariable+"=1"))
}

const filteredVariable = "SANDBOX_TEST_FILTERED"

// underFilter reports whether this is the run of the test under the filter. If not, it has done that run.
func underFilter(t *testing.T, kind string) bool {
	if needSandbox(t); os.Getenv(filteredVariable) != "" {
		return true
	}
	self := role(t).Path
	output, err := exec.Command(self, "under a filter", kind, self, "-test.v", "-test.run", "^"+t.Name()+"$").CombinedOutput()
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Errorf("%v:\n%s", err, output)
	}
	return false
}

func wantRefusedStart(t *testing.T, grant, reason string) {
	t.Helper()
	program := shell("true")
	program.Grants = grants(t, grant)
	if _, err := Start(Launch{Program: program, Dir: t.TempDir()}); err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("%s: %v", grant, err)
	}
}

func TestConfinedWhereTracingIsForbidden(t *testing.T) {
	if !underFilter(t, "no tracing") {
		return
	}
	onEachABI(t, func(t *testing.T, abi int) {
		g := newGreeters(t)
		g.listen("unix", g.path("SOUND"), "twin")
		got := runGranted(t, []string{"sound", "display"}, "dial", g.dir, g.path("sound"), g.path("display"), g.path("the session bus"),
			g.path("SOUND"))
		// An address as long as a granted one leads to the granted one.
		if got != "sound display refused sound" {
			t.Error(got)
		}
		if abi < abiTCP {
			wantRefusedStart(t, "listen:1", "can't be held to its port")
		}
	})
}

func TestConfinedUnderAnotherSupervisor(t *testing.T) {
	if !underFilter(t, "listener") {
		return
	}
	if got := runGranted(t, nil, "listen", "here"); got != "true" {
		t.Error(got)
	}
	wantRefusedStart(t, "sound", "already supervises")
}

// timeCalls repeats a kind of call that a frame makes, and prints how long that took.
func timeCalls(args []string) error {
	count, _ := strconv.Atoi(args[1])
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	data, start := []byte{0}, time.Now()
	for ; count > 0 && err == nil; count-- {
		if args[0] == "open" {
			var root int
			root, err = unix.Open("/", unix.O_RDONLY, 0)
			unix.Close(root)
		} else if err = unix.Sendmsg(pair[0], data, nil, nil, 0); err == nil {
			_, err = unix.Read(pair[1], data)
		}
	}
	fmt.Println(time.Since(start).Nanoseconds())
	return err
}

// BenchmarkCallsOfAFrame times a message sent and read with and without the display grant, and NVIDIA's opening of "/".
func BenchmarkCallsOfAFrame(b *testing.B) {
	needSandbox(b)
	pretendNVIDIA(b, "")
	for _, c := range [][]string{{"send"}, {"send", "display"}, {"open", "display"}} {
		b.Run(strings.Join(c, " with "), func(b *testing.B) {
			program := role(b, "time calls", c[0], strconv.Itoa(b.N))
			program.Grants = grants(b, c[1:]...)
			elapsed, err := strconv.ParseFloat(strings.TrimSpace(run(b, program)), 64)
			check(b, err)
			b.ReportMetric(elapsed/float64(b.N), "ns/op")
		})
	}
}
