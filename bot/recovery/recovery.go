// Package recovery confines a panic to the unit of work that raised it.
package recovery

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// ErrPanic is wrapped by the error that Run returns for a panic.
var ErrPanic = errors.New("panic")

// Run calls work, and returns a panic as an error with its stack trace.
func Run(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v\n%s", ErrPanic, cause, debug.Stack())
		}
	}()
	return work()
}
