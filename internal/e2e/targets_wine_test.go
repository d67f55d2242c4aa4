//go:build targets

package e2e

import (
	"bytes"
	"crypto/tls"
	"debug/pe"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tc-hib/winres"

	"github.com/prometeu-go/prometeu/internal/testenv/pulse"
	"github.com/prometeu-go/prometeu/internal/testenv/wave"
)

func TestTargetWindows(t *testing.T) {
	w := newWine(t)
	for _, test := range []struct {
		name string
		run  func(pc)
	}{
		{"gives the native results", func(p pc) { wantNativeResults(p.machine, "windows/amd64", p.startWindows) }},
		{"is a small windowed program with the icon", pc.testExecutable},
		{"shows the picture and takes keys", pc.testWindow},
		{"recovers and swaps exactly", pc.testRecovery},
		{"is heard", pc.testSound},
		{"saves as Linux does", pc.testSaves},
		{"passes the tests of save names", pc.testSaveNames},
		{"prints to the console that started it", pc.testConsole},
		{"answers no stranger and leaves no plugin", pc.testPortsAndJob},
		{"has working tools", pc.testTools},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(w.on(newBusyMachine(t))) })
	}
}

func (p pc) bundle(source string) {
	p.writeGameWithIcon(source)
	p.run(0, "bundle", "game", "-o", "game.exe")
}

func (p pc) testExecutable() {
	p.bundle(stillGame)
	file := strings.NewReader(p.read("game.exe"))
	program, err := pe.NewFile(file)
	p.must(err)
	if kind := program.OptionalHeader.(*pe.OptionalHeader64).Subsystem; kind != pe.IMAGE_SUBSYSTEM_WINDOWS_GUI || file.Size() > 20e6 {
		p.t.Errorf("it is of subsystem %d, and has %d bytes", kind, file.Size())
	}
	resources, err := winres.LoadFromEXE(file)
	p.must(err)
	icons := 0
	resources.WalkType(winres.RT_ICON, func(_ winres.Identifier, _ uint16, data []byte) bool {
		picture := p.image(strings.TrimPrefix(p.write("found.png", string(data)), p.dir))
		if icons++; color.NRGBAModel.Convert(picture.At(1, 1)) != iconColor {
			p.t.Errorf("an icon is %v", picture.At(1, 1))
		}
		return true
	})
	if icons == 0 {
		p.t.Error("it has no icon")
	}
	wantText(p.t, p.runWindows("game.exe", "--licenses"), "The Go Authors", "ebitengine/oto", "mingw-w64")
}

func (p pc) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p pc) testWindow() {
	picture := p.stillPicture()
	p.bundle(stillGame)
	for _, opengl := range []string{"gfx.opengl=false", "gfx.opengl=true"} {
		c := p.startWindows("game.exe", "--set", opengl)
		p.awaitEnlarged(picture, 3)
		p.awaitIcon()
		p.press("F6") // A developer's step would pause it.
		p.press("z")
		c.awaitText("a down\na up\n")
		p.press("Escape")
		p.press("Left")
		c.awaitText("left down\n")
		p.press("Return")
		c.wait(0)
	}

	// As Explorer does, start gives it no console and nowhere to print.
	c := p.startWindows("start", "/wait", "game.exe")
	p.must(p.server.AskToClose(p.awaitEnlarged(picture, 3)))
	c.wait(0)

	// If its window can't open, it says so in a box, and doesn't play on unseen.
	c = p.startWindows("start", "/wait", "game.exe", "--set", "gfx.scale=0")
	p.awaitPicture("a message box", func(box *image.RGBA) bool { return box.Bounds().Dx() < 900 })
	p.press("Return")
	c.wait(4)
}

func (p pc) testRecovery() {
	p.run(0, "bundle", "-o", "out/busy.exe")
	flags := slices.DeleteFunc(observed("halted", "--seed", "0")[1:], func(arg string) bool { return arg == "--headless" })
	c := p.startWindows("out/busy.exe", flags...)
	status := p.awaitFrames(c, 10)
	pids := map[int]bool{status.Pid: true}
	for _, domain := range status.Domains {
		pids[domain.Pid] = true
	}
	if len(pids) != 6 || domainOf(status, "gfx").Plugin != "glfw" || domainOf(status, "audio").Plugin != "beep" {
		p.t.Fatalf("it runs as %+v\n%s", status, c.stderr.String())
	}
	for _, domain := range status.Domains {
		p.kill(domain.Pid)
		p.awaitColor(panicColor)
		p.press("Return")
		p.awaitFrames(c, 5)
	}
	for _, swap := range [][2]string{{"gfx", "headless"}, {"fs", "default"}, {"audio", "headless"}, {"gfx", "glfw"}} {
		p.runWindows(windowsCommand(), "swap", swap[0], swap[1])
		if now := domainOf(p.awaitFrames(c, 5), swap[0]); now.Plugin != swap[1] {
			p.t.Errorf("after a swap to %s: %+v", swap[1], now)
		}
	}
	stopBusy(c, "halted")
	wantSameAsCalm(p.machine, "halted", c)
	if r := p.report("halted.json"); r.Outcome != "ok" || len(r.Faults) != 5 {
		p.t.Errorf("report: %s", p.read("halted.json"))
	}
}

func (p pc) testSound() {
	p.bundle(strings.Replace(bundledGame, "Wave.Square", "Wave.Triangle", 1))
	c := p.startWindows("game.exe")
	window := p.awaitColor(green)
	eventually(p.t, "440 Hz", func() bool {
		return math.Abs(wave.Hertz(wave.Side(p.speaker.Record(pulse.Rate/10), 0), pulse.Rate)-440) < 5
	})
	p.must(p.server.AskToClose(window))
	c.wait(0)
}

func (p pc) testSaves() {
	source := `import { Fs } from @sdk:fs; import { Log } from @sdk:log; [Frame] fn frame() {`
	names := []string{"save", "Save", "SAVE", "save.", "con", "NUL.txt", "what?", "a:b", "dir/x", "Dir/x"}
	for _, name := range names {
		source += fmt.Sprintf(`{ let name = %q; let old = Fs.load(name); let saved = Fs.save(name, "\{old.text}\{name}");
			Log.print("\{name} \{old.status} \{old.text} \{saved}"); }`+"\n", name)
	}
	p.bundle(source + "}")
	for range 2 {
		want := p.run(0, "run", "game", "--headless", "--frames", "2").stdout.String()
		if got := p.runWindows("game.exe", "--headless", "--frames", "2"); got != want || !strings.Contains(got, "Save Ok Save") {
			p.t.Errorf("it printed:\n%s\nand on Linux:\n%s", got, want)
		}
	}
	if len(p.userFiles("AppData/Roaming/prometeu/saves/7/save")) != 1 || len(p.userFiles("AppData/Local/prometeu/bundles/*")) != 1 {
		p.t.Errorf("the user has %q", p.userFiles("AppData/*/prometeu/*/*"))
	}
}

func (p pc) testSaveNames() {
	tests := filepath.Join(binDir, "windows", "fs.test.exe")
	build := exec.Command("go", "test", "-c", "-trimpath", "-o", tests, "./sdk/fs")
	build.Dir, build.Env = repository, append(os.Environ(), "GOOS=windows", "GOARCH=amd64")
	if output, err := build.CombinedOutput(); err != nil {
		p.t.Fatalf("%v: %s", err, output)
	}
	wantText(p.t, p.runWindows(tests, "-test.v", "-test.run", "AsOnLinux|CopiedFromLinux"), "PASS: TestNamesBehaveAsOnLinux")
}

func (p pc) testConsole() {
	p.bundle(`import { Log } from @sdk:log; [Frame] fn frame() { Log.print("greetings"); }`)
	// Under a terminal, Wine gives cmd a console.
	c := p.startProgram("script", "--quiet", "--return", "--command", "wine cmd /c game.exe --headless --frames 1", os.DevNull)
	c.wait(0)
	wantText(p.t, c.stdout.String(), "greetings")
}

func (p pc) testPortsAndJob() {
	p.bundle(bundledGame)
	c := p.startWindows("game.exe")
	p.awaitFrames(c, 1)
	ports := p.ports()
	if len(ports) != 6 {
		p.t.Errorf("five plugins and the console listen at %q", ports)
	}
	refusals := 0
	for _, port := range ports {
		digits, isLoopback := strings.CutPrefix(port, "0100007F:")
		number, err := strconv.ParseUint(digits, 16, 16)
		if !isLoopback || err != nil {
			p.t.Fatalf("%s is not on loopback", port)
		}
		// The console would answer this if it had the secret.
		if answer, _ := p.ask(number, func(conn net.Conn) net.Conn { return conn }); bytes.Contains(answer, []byte("domains")) {
			p.t.Errorf("port %d answered %q", number, answer)
		}
		_, err = p.ask(number, func(conn net.Conn) net.Conn {
			return tls.Client(conn, &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"h2"}})
		})
		if strings.Contains(fmt.Sprint(err), "certificate required") {
			refusals++
		}
	}
	if refusals != 5 {
		p.t.Errorf("%d of the five plugins asked for a certificate", refusals)
	}
	p.awaitFrames(c, 5)

	// Only its job tells the player that the launcher has gone.
	p.must(c.cmd.Process.Kill())
	eventually(p.t, "the end of the player and its plugins", func() bool { return len(p.ports()) == 0 })
}

// ask sends a request for the status, with no secret, to a port of this test's console.
func (p pc) ask(port uint64, wrap func(net.Conn) net.Conn) (answer []byte, err error) {
	conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
	p.must(err)
	defer conn.Close()
	p.must(conn.SetDeadline(time.Now().Add(patience)))
	conn = wrap(conn)
	_, _ = io.WriteString(conn, `{"secret": ""}`) // a refusal shows in what is read
	return io.ReadAll(conn)
}

func (p pc) testTools() {
	p.runWindows(windowsCommand(), "new", "fresh")
	p.runWindows(windowsCommand(), "run", "fresh", "--headless", "--frames", "60", "--hashes", "run.txt")
	p.runWindows(windowsCommand(), "bundle", "fresh", "-o", "fresh.exe")
	p.runWindows("fresh.exe", "--headless", "--frames", "60", "--hashes", "bundle.txt")
	p.run(0, "run", "fresh", "--headless", "--frames", "60", "--hashes", "linux.txt")
	if want := p.read("linux.txt"); p.read("run.txt") != want || p.read("bundle.txt") != want {
		p.t.Error("the frames differ from those on Linux")
	}
}
