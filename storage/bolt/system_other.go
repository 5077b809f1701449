//go:build !(linux || darwin || freebsd)

package bolt

// addressesToReserve is none, since Windows would grow the file to match.
func addressesToReserve() int { return 0 }

func (home) adopt(string) {}
