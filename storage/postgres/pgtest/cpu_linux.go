package pgtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// CPU returns the processor time that a process's living threads have used.
func CPU(pid int) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		var running time.Duration
		text, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(text), &running)
		total += running
	}
	return total
}

// CPU returns the processor time that the server's living processes have used.
func (s *Server) CPU() time.Duration {
	total := CPU(s.PID())
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", s.PID()))
	for child := range strings.FieldsSeq(string(children)) {
		var pid int
		_, _ = fmt.Sscan(child, &pid)
		total += CPU(pid)
	}
	return total
}
