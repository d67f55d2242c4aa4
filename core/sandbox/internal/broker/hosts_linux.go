package broker

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// A Host is a name, or an address, and the one TCP port that a program may reach there.
//
// The program has no DNS, which would be a way out to anywhere. Its /etc/hosts gives each name an address that stands for it,
// and when it connects to that, the broker looks the name up and connects in its place. TLS stays the program's own.
type Host struct {
	Name string
	Port uint16
}

const (
	hostsFile    = "/etc/hosts"
	dialPatience = 15 * time.Second
)

// standIn lies in 198.18.0.0/15, which is set aside for benchmarks and never routed.
func (p *Policy) standIn(name string) netip.Addr {
	index := slices.IndexFunc(p.Hosts, func(host Host) bool { return host.Name == name }) + 1
	return netip.AddrFrom4([4]byte{198, 18, byte(index >> 8), byte(index)})
}

// openHosts gives the program its own /etc/hosts.
func (b *broker) openHosts(c *call, flags int) (int, error) {
	var text []byte
	for _, host := range b.Hosts {
		text = fmt.Appendln(text, b.standIn(host.Name), host.Name)
	}
	real, _ := os.ReadFile(hostsFile) // a machine need have none
	fd, err := unix.MemfdCreate("hosts", unix.MFD_CLOEXEC)
	if err != nil {
		return 0, err
	}
	defer unix.Close(fd)
	if _, err := unix.Pwrite(fd, append(text, real...), 0); err != nil {
		return 0, err
	}
	return c.install(fd, anyNumber, flags)
}

// connectHost reports whether an address is a granted host's, and if so how connecting ended.
func (b *broker) connectHost(c *call, to address) (isGranted bool, err error) {
	target := to.internet()
	ctx, cancel := context.WithTimeout(context.Background(), dialPatience)
	defer cancel()
	for _, host := range b.Hosts {
		if host.Port != target.Port() {
			continue
		}
		if target.Addr() == b.standIn(host.Name) {
			return true, dialFor(ctx, c, net.JoinHostPort(host.Name, strconv.Itoa(int(host.Port))))
		}
	}
	for _, host := range b.Hosts {
		if host.Port != target.Port() {
			continue
		}
		found, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host.Name) // a name that isn't found grants nothing
		if slices.ContainsFunc(found, func(each netip.Addr) bool { return each.Unmap() == target.Addr() }) {
			return true, connectTo(c, to)
		}
	}
	return false, nil
}

// dialFor puts a new connection under the number of the program's socket, which may be of the wrong family for the host.
func dialFor(ctx context.Context, c *call, hostPort string) error {
	flags, err := c.procField("fdinfo/"+strconv.Itoa(c.intArg(0)), "flags", 8)
	if err != nil {
		return unix.EBADF
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", hostPort)
	if err != nil {
		if errno, is := errors.AsType[unix.Errno](err); is {
			return errno
		}
		return unix.EHOSTUNREACH
	}
	defer conn.Close()
	raw, err := conn.(*net.TCPConn).SyscallConn()
	if err != nil {
		return err
	}
	return errors.Join(raw.Control(func(fd uintptr) {
		if err = unix.SetNonblock(int(fd), flags&unix.O_NONBLOCK != 0); err == nil {
			_, err = c.install(int(fd), c.intArg(0), flags)
		}
	}), err)
}

// internet is the zero value for any other family.
func (a address) internet() netip.AddrPort {
	var ip netip.Addr
	switch {
	case a.family() == unix.AF_INET && len(a) >= 8:
		ip = netip.AddrFrom4([4]byte(a[4:]))
	case a.family() == unix.AF_INET6 && len(a) >= 24:
		ip = netip.AddrFrom16([16]byte(a[8:])).Unmap()
	default:
		return netip.AddrPort{}
	}
	return netip.AddrPortFrom(ip, binary.BigEndian.Uint16(a[familyBytes:]))
}
