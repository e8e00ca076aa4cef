package pathshm

// #include <pathshm.h>
import "C"

// Status is the outcome of a query. None of them is an error.
type Status int32

// The outcomes, as in pathshm_status.
const (
	OK           Status = C.PATHSHM_OK
	Partial      Status = C.PATHSHM_PARTIAL
	Unreachable  Status = C.PATHSHM_UNREACHABLE
	StartBlocked Status = C.PATHSHM_START_BLOCKED
	GoalBlocked  Status = C.PATHSHM_GOAL_BLOCKED
	OverLimit    Status = C.PATHSHM_OVER_LIMIT
	OverBudget   Status = C.PATHSHM_OVER_BUDGET
	Cut          Status = C.PATHSHM_CUT
)

// Found tells whether the query has a value, which includes a partial path.
func (s Status) Found() bool { return s == OK || s == Partial }

func (s Status) String() string { return C.GoString(C.pathshm_status_name(C.pathshm_status(s))) }

// Code is a kind of error, to compare with by errors.Is.
type Code int32

// The kinds of error, as in pathshm_status.
const (
	ErrBadArgument Code = C.PATHSHM_BAD_ARGUMENT
	ErrBadNode     Code = C.PATHSHM_BAD_NODE
	ErrNoCache     Code = C.PATHSHM_NO_CACHE
	ErrExists      Code = C.PATHSHM_EXISTS
	ErrDenied      Code = C.PATHSHM_DENIED
	ErrBusy        Code = C.PATHSHM_BUSY
	ErrTimeout     Code = C.PATHSHM_TIMEOUT
	ErrNoRepairer  Code = C.PATHSHM_NO_REPAIRER
	ErrNoMemory    Code = C.PATHSHM_NO_MEMORY
	ErrNoSpace     Code = C.PATHSHM_NO_SPACE
	ErrTooLarge    Code = C.PATHSHM_TOO_LARGE
	ErrBadFile     Code = C.PATHSHM_BAD_FILE
	ErrDamaged     Code = C.PATHSHM_DAMAGED
	ErrGone        Code = C.PATHSHM_GONE
	ErrSystem      Code = C.PATHSHM_SYSTEM
	ErrConflict    Code = C.PATHSHM_CONFLICT
	ErrBehind      Code = C.PATHSHM_BEHIND
)

func (c Code) Error() string { return Status(c).String() }

// Error is the type of every error of this module.
type Error struct {
	Code    Code
	Message string
}

func (e *Error) Error() string { return "pathshm: " + e.Message }

// Unwrap returns the Code.
func (e *Error) Unwrap() error { return e.Code }

// ErrClosed is for the use of a cache, a view or a memory after Close.
var ErrClosed error = &Error{ErrBadArgument, "the cache, view or memory is closed"}

var errNull error = &Error{ErrBadArgument, "a name has a null character in it"}

func errorOf(status C.pathshm_status, said *C.pathshm_error) error {
	if status >= 0 {
		return nil
	}
	return &Error{Code(status), C.GoString(&said.message[0])}
}

// Source is the method that answered a query.
type Source uint32

func (s Source) String() string { return C.GoString(C.pathshm_source_name(C.pathshm_source(s))) }
