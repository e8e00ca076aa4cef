package pathshm

// #include "scratch.h"
import "C"

import (
	"context"
	"errors"
	"time"
)

// Latest stands for every edit so far in Sync.
const Latest = ^uint64(0)

// A call of the library can't be interrupted, so long waits are made of short ones.
const (
	waitSlice = 100 * time.Millisecond
	syncSlice = 2250 * time.Millisecond // it takes 2 s in one call to miss a repairer
)

// aside repeats a wait until it does not time out. It has a handle and a goroutine of its own, so
// that the cache stays free and the caller can leave at once.
func (c *Cache) aside(ctx context.Context, wait func(*C.pathshm) C.pathshm_status) error {
	own, err := c.Clone()
	if err != nil {
		return err
	}
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	ended := make(chan error, 1)
	go func() {
		defer own.Close()
		for ctx.Err() == nil {
			err := own.call(func() C.pathshm_status { return wait(own.handle) })
			if !errors.Is(err, ErrTimeout) {
				ended <- err
				return
			}
		}
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-c.closed:
		return ErrClosed
	}
}

// Wait sleeps until there may be changes after a state, the context is done, or the cache is closed.
func (c *Cache) Wait(ctx context.Context, since State) error {
	return c.aside(ctx, func(handle *C.pathshm) C.pathshm_status {
		return C.pathshm_wait(handle, since.toC(), C.double(waitSlice.Seconds()))
	})
}

// Sync waits like Wait, until repair has reached a version. Queries are exact without it.
func (c *Cache) Sync(ctx context.Context, version uint64) error {
	if version == Latest {
		stats, err := c.Stats()
		if err != nil {
			return err
		}
		version = stats.Version
	}
	return c.aside(ctx, func(handle *C.pathshm) C.pathshm_status {
		return C.pathshm_sync(handle, C.uint64_t(version), C.double(syncSlice.Seconds()))
	})
}

// asRepairer makes a call on the handle that is kept for the repairer's role.
func (c *Cache) asRepairer(work func(*C.pathshm) C.pathshm_status) error {
	var own *Cache
	err := c.locked(func() (err error) {
		if c.repairer == nil {
			c.repairer, err = c.clone()
		}
		own = c.repairer
		return err
	})
	if err != nil {
		return err
	}
	return own.call(func() C.pathshm_status { return work(own.handle) })
}

// Repair brings the matrices up to date, and keeps the repairer's role until Resign or Close.
// Queries and edits go on meanwhile.
func (c *Cache) Repair() error {
	return c.asRepairer(func(handle *C.pathshm) C.pathshm_status { return C.pathshm_repair(handle) })
}

// RepairWait sleeps until there may be something to repair (true), or for the timeout. Call Repair
// after either.
func (c *Cache) RepairWait(timeout time.Duration) (bool, error) {
	for deadline := time.Now().Add(timeout); ; {
		slice := min(max(time.Until(deadline), 0), waitSlice)
		err := c.asRepairer(func(handle *C.pathshm) C.pathshm_status {
			return C.pathshm_repair_wait(handle, C.double(slice.Seconds()))
		})
		if !errors.Is(err, ErrTimeout) {
			return err == nil, err
		}
		if slice < waitSlice {
			return false, nil
		}
	}
}

// Resign gives up the repairer's role.
func (c *Cache) Resign() error {
	return c.asRepairer(func(handle *C.pathshm) C.pathshm_status {
		C.pathshm_repair_resign(handle)
		return C.PATHSHM_OK
	})
}
