// Package pathshm finds shortest paths from a cache in shared memory. Calls, options and fields
// mean what pathshm.h says. Package pathshm/build makes caches.
package pathshm

// #cgo pkg-config: pathshm
// #cgo CFLAGS: -D_GNU_SOURCE
// #include "scratch.h"
import "C"

import (
	"runtime"
	"strings"
	"sync"
	"time"
	"unsafe"
)

// Access is what a handle may do.
type Access uint

// Read only queries; Write also edits and repairs.
const (
	Read  Access = C.PATHSHM_READ
	Write Access = C.PATHSHM_WRITE
)

// Cache is a handle on a cache. Goroutines that share one take turns at queries and edits, so give
// each busy one a Clone. Waits and repair hold nobody up.
type Cache struct {
	lock     sync.Mutex
	handle   *C.pathshm // nil once closed
	scratch  *C.scratch
	numbered uint64 // the generation that a Node in an edit is taken to be of
	repairer *Cache // made at the first need
	closed   chan struct{}
}

// Version is the release of the library that is loaded.
func Version() string { return C.GoString(C.pathshm_version()) }

// cString returns text in Go's memory that C may read during a call.
func cString(text string) (*C.char, error) {
	if strings.IndexByte(text, 0) >= 0 {
		return nil, errNull
	}
	return (*C.char)(unsafe.Pointer(unsafe.StringData(text + "\x00"))), nil
}

// first returns a slice's items as C's type of the same layout.
func first[To, From any](items []From) *To {
	return (*To)(unsafe.Pointer(unsafe.SliceData(items)))
}

func adopt(handle *C.pathshm, numbered uint64) *Cache {
	c := &Cache{handle: handle, numbered: numbered, closed: make(chan struct{})}
	c.scratch = (*C.scratch)(C.malloc(C.sizeof_scratch))
	*c.scratch = C.scratch{}
	runtime.SetFinalizer(c, (*Cache).Close)
	return c
}

// Attach maps the cache of that name.
func Attach(name string, access Access) (*Cache, error) {
	text, err := cString(name)
	if err != nil {
		return nil, err
	}
	var handle *C.pathshm
	var said C.pathshm_error
	if err := errorOf(C.pathshm_attach(text, C.uint(access), &handle, &said), &said); err != nil {
		return nil, err
	}
	c := adopt(handle, 0)
	if _, err := c.Renumber(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Destroy removes a cache's name. The memory goes with its last user.
func Destroy(name string) error {
	text, err := cString(name)
	if err != nil {
		return err
	}
	var said C.pathshm_error
	return errorOf(C.pathshm_destroy(text, &said), &said)
}

func listNames(handle *C.pathshm, said *C.pathshm_error) ([]string, C.pathshm_status) {
	var lines *C.char
	status := C.list_names(handle, &lines, said)
	defer C.free(unsafe.Pointer(lines))
	return strings.Fields(C.GoString(lines)), status
}

// Caches lists the caches on this machine.
func Caches() ([]string, error) {
	var said C.pathshm_error
	names, status := listNames(nil, &said)
	return names, errorOf(status, &said)
}

// check needs the lock.
func (c *Cache) check(status C.pathshm_status) error {
	if status >= 0 {
		return nil
	}
	return &Error{Code(status), C.GoString(C.pathshm_last_error(c.handle))}
}

// locked runs work with the handle to itself.
func (c *Cache) locked(work func() error) error {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.handle == nil {
		return ErrClosed
	}
	return work()
}

// call is locked for one call of the library.
func (c *Cache) call(work func() C.pathshm_status) error {
	return c.locked(func() error { return c.check(work()) })
}

func (c *Cache) callWith(text string, work func(*C.char) C.pathshm_status) error {
	terminated, err := cString(text)
	if err != nil {
		return err
	}
	return c.call(func() C.pathshm_status { return work(terminated) })
}

// clone needs the lock.
func (c *Cache) clone() (*Cache, error) {
	var handle *C.pathshm
	if err := c.check(C.pathshm_clone(c.handle, &handle)); err != nil {
		return nil, err
	}
	return adopt(handle, c.numbered), nil
}

// Clone returns a further handle on the same mapping, which may outlive this one.
func (c *Cache) Clone() (clone *Cache, err error) {
	err = c.locked(func() (err error) {
		clone, err = c.clone()
		return err
	})
	return clone, err
}

// Close detaches once the call under way has ended, and ends the waits. It may be called again.
func (c *Cache) Close() error {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.handle == nil {
		return nil
	}
	close(c.closed)
	C.pathshm_detach(c.handle)
	C.free(unsafe.Pointer(c.scratch.avoid))
	C.free(unsafe.Pointer(c.scratch))
	c.handle, c.scratch = nil, nil
	if c.repairer != nil {
		return c.repairer.Close()
	}
	return nil
}

// SetPatience sets how long an edit waits for other editors. The default is 2 seconds.
func (c *Cache) SetPatience(patience time.Duration) error {
	return c.locked(func() error {
		C.pathshm_set_patience(c.handle, C.double(patience.Seconds()))
		return nil
	})
}

// Check fails with ErrDamaged if a matrix differs from a rebuild, unless it is to fix that.
func (c *Cache) Check(fix bool) (fixed int, err error) {
	var report C.pathshm_check_report
	err = c.call(func() C.pathshm_status {
		return C.pathshm_check(c.handle, C.uint(flagIf(fix, C.PATHSHM_CHECK_FIX)), &report)
	})
	return int(report.regions_fixed), err
}

// Save writes the map and its edits to a file that build.Load reads.
func (c *Cache) Save(file string) error {
	return c.callWith(file, func(file *C.char) C.pathshm_status { return C.pathshm_save(c.handle, file) })
}

func flagIf(set bool, flag uint32) uint32 {
	if set {
		return flag
	}
	return 0
}
