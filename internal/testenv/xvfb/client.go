package xvfb

import (
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"net"
	"sync"
)

var order = binary.LittleEndian

// The few requests of the X11 protocol that the client makes.
const (
	getWindowAttributes = 3
	getGeometry         = 14
	queryTree           = 15
	internAtom          = 16
	getProperty         = 20
	sendEvent           = 25
	getImage            = 73
)

// client speaks just enough X11 to look at the screen, so that tests need no further package.
type client struct {
	net.Conn
	root  uint32
	mutex sync.Mutex // guards the connection, so that a request gets its own reply
}

func dial(socket, cookie string) (*client, error) {
	connection, err := net.Dial("unix", socket)
	if err != nil {
		return nil, err
	}
	c := &client{Conn: connection}
	if err := c.greet(cookie); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *client) greet(cookie string) error {
	const littleEndian, majorVersion = 'l', 11
	greeting := words(littleEndian|majorVersion<<16, uint32(len(cookieKind))<<16, uint32(len(cookie)))
	if _, err := c.Write(append(append(greeting, padded(cookieKind)...), padded(cookie)...)); err != nil {
		return err
	}
	header, err := c.read(8)
	if err != nil {
		return err
	}
	setup, err := c.read(4 * int(order.Uint16(header[6:])))
	if err != nil {
		return err
	}
	if header[0] != 1 {
		return fmt.Errorf("the X server refused the connection: %s", setup)
	}
	vendorLength, formatCount := int(order.Uint16(setup[16:])), int(setup[21])
	c.root = order.Uint32(setup[32+(vendorLength+3)&^3+8*formatCount:])
	return nil
}

func (c *client) windows() ([]Window, error) {
	tree, err := c.ask(queryTree, 0, words(c.root))
	if err != nil {
		return nil, err
	}
	const viewable = 2
	var windows []Window
	for children := tree[32:]; len(children) > 0; children = children[4:] {
		// A request fails if the window has gone since it was listed.
		attributes, err := c.ask(getWindowAttributes, 0, children[:4])
		if err != nil || attributes[26] != viewable {
			continue
		}
		if geometry, err := c.ask(getGeometry, 0, children[:4]); err == nil {
			field := func(offset int) int { return int(int16(order.Uint16(geometry[offset:]))) }
			bounds := image.Rect(0, 0, field(16), field(18)).Add(image.Pt(field(12), field(14)))
			if bounds.Overlaps(image.Rect(0, 0, ScreenWidth, ScreenHeight)) { // Wine keeps one just off the screen
				windows = append(windows, Window{ID: order.Uint32(children), Bounds: bounds})
			}
		}
	}
	return windows, nil
}

func (c *client) grab(part image.Rectangle) (*image.RGBA, error) {
	const zPixmap, allPlanes = 2, 0xFFFFFFFF
	pair := func(p image.Point) uint32 { return uint32(uint16(p.X)) | uint32(p.Y)<<16 }
	reply, err := c.ask(getImage, zPixmap, words(c.root, pair(part.Min), pair(part.Size()), allPlanes))
	if err != nil {
		return nil, err
	}
	picture := &image.RGBA{Pix: reply[32:], Stride: 4 * part.Dx(), Rect: image.Rectangle{Max: part.Size()}}
	for pixel := picture.Pix; len(pixel) > 0; pixel = pixel[4:] {
		pixel[0], pixel[2], pixel[3] = pixel[2], pixel[0], 0xFF
	}
	return picture, nil
}

func (c *client) askToClose(window uint32) error {
	var atoms []uint32
	for _, name := range []string{"WM_PROTOCOLS", "WM_DELETE_WINDOW"} {
		atom, err := c.atom(name)
		if err != nil {
			return err
		}
		atoms = append(atoms, atom)
	}
	const clientMessageOfWords = 33 | 32<<8
	return c.send(sendEvent, 0, words(window, 0, clientMessageOfWords, window, atoms[0], atoms[1], 0, 0, 0, 0))
}

func (c *client) atom(name string) (uint32, error) {
	reply, err := c.ask(internAtom, 0, append(words(uint32(len(name))), padded(name)...))
	if err != nil {
		return 0, err
	}
	return order.Uint32(reply[8:]), nil
}

// property gives the first MiB of a window's property, which is empty if it can't be read.
func (c *client) property(window uint32, name string) []byte {
	atom, err := c.atom(name)
	if err != nil {
		return nil
	}
	const anyType = 0
	reply, err := c.ask(getProperty, 0, words(window, atom, anyType, 0, 1<<18))
	if err != nil {
		return nil
	}
	return reply[32:]
}

func (c *client) send(request, detail uint32, body []byte) error {
	_, err := c.Write(append(words(request|detail<<8|uint32(1+len(body)/4)<<16), body...))
	return err
}

// ask sends a request and returns its whole reply.
func (c *client) ask(request, detail uint32, body []byte) ([]byte, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := c.send(request, detail, body); err != nil {
		return nil, err
	}
	for {
		// Anything but an error (0) or a reply (1) is an event that every client gets.
		switch header, err := c.read(32); {
		case err != nil:
			return nil, err
		case header[0] == 0:
			return nil, fmt.Errorf("X11 request %d failed with error %d", request, header[1])
		case header[0] == 1:
			rest, err := c.read(4 * int(order.Uint32(header[4:])))
			return append(header, rest...), err
		}
	}
}

func (c *client) read(size int) ([]byte, error) {
	data := make([]byte, size)
	_, err := io.ReadFull(c, data)
	return data, err
}

func words(values ...uint32) []byte {
	var data []byte
	for _, value := range values {
		data = order.AppendUint32(data, value)
	}
	return data
}

func padded(text string) []byte {
	return append([]byte(text), make([]byte, -len(text)&3)...)
}
