//go:build cgo && linux

// Package xshm shows frames in an X11 window without OpenGL. It enlarges each frame into
// memory that it shares with the X server, which then has only to copy it to the screen.
//
// The memory is passed as a descriptor (MIT-SHM 1.2), which works in a sandbox and across
// containers, where System V segments don't. It holds two pictures, so that one is
// made while the server copies the other.
package xshm

/*
#cgo LDFLAGS: -lxcb
#include <stdlib.h>
#include <sys/uio.h>
#include <xcb/xcb.h>
#include <xcb/xcbext.h>

// send_shm sends a request of the extension, whose first word XCB fills in, and closes any descriptor.
static xcb_void_cookie_t send_shm(xcb_connection_t *server, uint8_t opcode, uint32_t *words, int count, int descriptor) {
	static xcb_extension_t extension = {"MIT-SHM"};
	xcb_protocol_request_t request = {.count = 1, .ext = &extension, .opcode = opcode, .isvoid = 1};
	struct iovec parts[3] = {[2] = {words, 4 * count}};
	unsigned sequence = xcb_send_request_with_fds(server, XCB_REQUEST_CHECKED, parts + 2, &request, descriptor >= 0, &descriptor);
	return (xcb_void_cookie_t){sequence};
}

// is_plain_rgb reports whether a window's pixels are 0x00RRGGBB in this machine's byte order.
static int is_plain_rgb(xcb_connection_t *server, xcb_window_t window) {
	xcb_get_window_attributes_reply_t *attributes =
		xcb_get_window_attributes_reply(server, xcb_get_window_attributes(server, window), NULL);
	const xcb_setup_t *setup = xcb_get_setup(server);
	int is_plain = 0;
	for (xcb_screen_iterator_t screen = xcb_setup_roots_iterator(setup); attributes && screen.rem; xcb_screen_next(&screen))
		for (xcb_depth_iterator_t depth = xcb_screen_allowed_depths_iterator(screen.data); depth.rem; xcb_depth_next(&depth))
			for (xcb_visualtype_iterator_t visual = xcb_depth_visuals_iterator(depth.data); visual.rem; xcb_visualtype_next(&visual))
				is_plain |= visual.data->visual_id == attributes->visual &&
					depth.data->depth == 24 && visual.data->red_mask == 0xFF0000;
	free(attributes);
	return is_plain && setup->image_byte_order == XCB_IMAGE_ORDER_LSB_FIRST;
}
*/
import "C"

import (
	"errors"
	"fmt"
	"image"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/prometeu-go/prometeu/sdk/gfx"
	"github.com/prometeu-go/prometeu/sdk/gfx/window/internal/enlarge"
)

// The requests of the MIT-SHM extension.
const (
	shmDetach   = 2
	shmPutImage = 3
	shmAttachFD = 6
)

const noDescriptor = -1

// Window draws into another connection's window, over a connection of its own.
type Window struct {
	server         *C.xcb_connection_t
	window, brush  uint32 // The brush is a graphics context, whose colour is black.
	segment        uint32
	shared         []byte
	scale          int
	pictures       [2]picture
	picturesFilled int
}

type picture struct {
	pixels []uint32
	offset uint32
	// copied is a request whose reply comes once the server has copied the picture. Its sequence is 0 if there is none.
	copied C.xcb_get_input_focus_cookie_t
}

// Open connects to the display. It fails where memory can't be shared, as over a network.
func Open(window uint32) (*Window, error) {
	w := &Window{server: C.xcb_connect(nil, nil), window: window}
	if err := w.prepare(); err != nil {
		C.xcb_disconnect(w.server)
		return nil, err
	}
	return w, nil
}

func (w *Window) prepare() error {
	if C.xcb_connection_has_error(w.server) != 0 {
		return errors.New("the display refused a second connection")
	}
	if C.is_plain_rgb(w.server, C.xcb_window_t(w.window)) == 0 {
		return errors.New("the window's pixels are not 24-bit RGB")
	}
	w.brush, w.segment = uint32(C.xcb_generate_id(w.server)), uint32(C.xcb_generate_id(w.server))
	C.xcb_create_gc(w.server, C.xcb_gcontext_t(w.brush), C.xcb_drawable_t(w.window), 0, nil)
	return w.share(1)
}

// share replaces the shared memory with room for pictures of a scale.
func (w *Window) share(scale int) error {
	if w.shared != nil {
		w.discard(w.send(shmDetach, noDescriptor, w.segment))
		_ = unix.Munmap(w.shared) // The server has a mapping of its own.
		w.shared, w.scale = nil, 0
	}
	count := gfx.Width * gfx.Height * scale * scale
	size := len(w.pictures) * 4 * count
	memory, err := unix.MemfdCreate("prometeu-window", unix.MFD_CLOEXEC)
	if err != nil {
		return err
	}
	var shared []byte
	if err = unix.Ftruncate(memory, int64(size)); err == nil {
		shared, err = unix.Mmap(memory, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err != nil {
		return errors.Join(err, unix.Close(memory))
	}
	const readOnly = 1
	if err := w.check(w.send(shmAttachFD, memory, w.segment, readOnly)); err != nil {
		return errors.Join(fmt.Errorf("sharing memory: %w", err), unix.Munmap(shared))
	}
	w.shared, w.scale = shared, scale
	for i := range w.pictures {
		offset := i * 4 * count
		w.pictures[i].pixels, w.pictures[i].offset = unsafe.Slice((*uint32)(unsafe.Pointer(&shared[offset])), count), uint32(offset)
	}
	return nil
}

// Show paints the frame over a part of the window, and the rest of the window black.
func (w *Window) Show(frame *gfx.Frame, window image.Point, part image.Rectangle) error {
	if scale := part.Dx() / gfx.Width; scale != w.scale {
		if err := w.share(scale); err != nil {
			return err
		}
	}
	next := &w.pictures[w.picturesFilled%len(w.pictures)]
	w.picturesFilled++
	if next.copied.sequence != 0 {
		C.free(unsafe.Pointer(C.xcb_get_input_focus_reply(w.server, next.copied, nil)))
	}
	enlarge.Frame(next.pixels, frame, w.scale)

	const depth, zPixmap = 24, 2
	size := pair(part.Size())
	w.discard(w.send(shmPutImage, noDescriptor, w.window, w.brush, size, 0, size, pair(part.Min), depth|zPixmap<<8, w.segment, next.offset))
	w.paintMargins(window, part)
	next.copied = C.xcb_get_input_focus(w.server)
	if C.xcb_flush(w.server) <= 0 {
		return errors.New("the display has gone")
	}
	return nil
}

func (w *Window) paintMargins(window image.Point, part image.Rectangle) {
	for _, margin := range []image.Rectangle{
		{Max: image.Pt(window.X, part.Min.Y)}, {Min: image.Pt(0, part.Max.Y), Max: window},
		{Max: image.Pt(part.Min.X, window.Y)}, {Min: image.Pt(part.Max.X, 0), Max: window},
	} {
		if !margin.Empty() {
			rectangle := C.xcb_rectangle_t{C.int16_t(margin.Min.X), C.int16_t(margin.Min.Y),
				C.uint16_t(margin.Dx()), C.uint16_t(margin.Dy())}
			w.discard(C.xcb_poly_fill_rectangle_checked(w.server, C.xcb_drawable_t(w.window), C.xcb_gcontext_t(w.brush), 1, &rectangle))
		}
	}
}

func pair(point image.Point) uint32 { return uint32(uint16(point.X)) | uint32(point.Y)<<16 }

func (w *Window) send(opcode C.uint8_t, descriptor int, fields ...uint32) C.xcb_void_cookie_t {
	words := append([]uint32{0}, fields...)
	return C.send_shm(w.server, opcode, (*C.uint32_t)(&words[0]), C.int(len(words)), C.int(descriptor))
}

// discard keeps a request's error, if it has one, from piling up unread.
func (w *Window) discard(request C.xcb_void_cookie_t) {
	C.xcb_discard_reply(w.server, request.sequence)
}

func (w *Window) check(request C.xcb_void_cookie_t) error {
	if failure := C.xcb_request_check(w.server, request); failure != nil {
		defer C.free(unsafe.Pointer(failure))
		return fmt.Errorf("X11 error %d", failure.error_code)
	}
	if C.xcb_connection_has_error(w.server) != 0 {
		return errors.New("the display doesn't support it")
	}
	return nil
}
