package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/prometeu-go/prometeu/core/sandbox/internal/broker"
)

// nvidia says where NVIDIA's own driver is. Tests put a stand-in here.
var nvidia = struct {
	device string
	// sockets is a regular expression for the datagram sockets of the driver's part in the X server.
	sockets string
}{
	"/dev/nvidiactl",
	`^(@nvidia|(@(.*/)?|(/var)?/run/(nvidia-xdriver/)?)nvidia-xdriver-)[0-9a-f]+$`,
}

// brokering says which of a program's calls the filter sends to the broker.
type brokering struct {
	connect bool
	// canInspect says that the broker can see addresses and sockets. Only then does it get bind and listen.
	canInspect bool
	// rootFolder has it open "/", and hosts /etc/hosts. Either sends it the opening of all files to read.
	rootFolder, hosts bool
	// firstDatagramFD is a multiple of broker.DatagramFDs, or 0 if the program gets no datagram sockets.
	firstDatagramFD int
}

func brokeringOf(launch *Launch, canInspect bool) brokering {
	b := brokering{connect: launch.Has(Connect) || launch.Has(Display) || launch.Has(Sound), canInspect: canInspect}
	b.hosts = slices.ContainsFunc(launch.Grants, func(grant Grant) bool { return grant.host() != "" })
	if launch.Has(Display) && canInspect {
		_, err := os.Stat(nvidia.device)
		b.rootFolder = err == nil
		// The highest numbers that both the program's limit and select(2) allow are the last that it would use.
		const selectLimit = 1024
		b.firstDatagramFD = (min(int(hardLimits(launch.Limits).OpenFiles), selectLimit)/broker.DatagramFDs - 1) * broker.DatagramFDs
	}
	return b
}

// check refuses a grant that can't be held to its name here.
func (b brokering) check(launch *Launch, support Support, withBroker bool) error {
	const advice = "; if you trust this plugin, pass --sandbox=off"
	if b.connect && !withBroker {
		return fmt.Errorf("its sockets can't be confined here, since %v"+advice, errListenerTaken)
	}
	for _, grant := range launch.Grants {
		if !b.canInspect && grant.host() != "" {
			return fmt.Errorf("%s can't be held to its host here, since tracing is forbidden"+advice, grant)
		}
		if !b.canInspect && (grant.Kind == Listen || grant.Kind == Connect) && support.ABI < abiTCP {
			return fmt.Errorf("%s can't be held to its port here: Landlock is too old, and tracing is forbidden"+advice, grant)
		}
	}
	return nil
}

func (b brokering) policy(launch *Launch, access *access, support Support) broker.Policy {
	policy := broker.Policy{
		Sockets:               access.abstractSockets,
		FixedFolders:          []string{launch.Dir, launch.scratch()},
		DatagramSockets:       regexp.MustCompile(nvidia.sockets),
		RootFolder:            b.rootFolder,
		FirstDatagramFD:       b.firstDatagramFD,
		LandlockJudgesConnect: support.ABI >= abiUnixSockets,
	}
	for _, rule := range access.paths {
		switch rule.use {
		case useSocket:
			policy.Sockets = append(policy.Sockets, rule.path)
		case useWrite:
			if folder, err := filepath.EvalSymlinks(rule.path); err == nil {
				policy.Folders = append(policy.Folders, folder)
			}
		}
	}
	for _, grant := range launch.Grants {
		switch {
		case grant.host() != "":
			policy.Hosts = append(policy.Hosts, broker.Host{Name: grant.host(), Port: grant.port()})
		case grant.Kind == Connect:
			policy.ConnectPorts = append(policy.ConnectPorts, grant.port())
		case grant.Kind == Listen:
			policy.ListenPorts = append(policy.ListenPorts, grant.port())
		}
	}
	return policy
}
