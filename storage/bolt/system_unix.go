//go:build linux || darwin || freebsd

package bolt

import (
	"math/bits"
	"os"
	"path/filepath"
	"syscall"
)

// addressesToReserve is how large the file's map begins. Growing the map waits
// for every reader, so during a backup it would stall all presses. Addresses
// cost nothing unless they are scarce, as under ulimit -v.
func addressesToReserve() int {
	var limit syscall.Rlimit
	if bits.UintSize < 64 || syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur < 1<<40 {
		return 0
	}
	return 1 << (bits.UintSize/2 + 3)
}

// adopt gives a file that root has made to the owner of the database, or else of
// its folder. Otherwise a command run with sudo would lock the bot out.
func (h home) adopt(path string) {
	if os.Geteuid() != 0 {
		return
	}
	for _, model := range []string{h.path, filepath.Dir(h.path)} {
		var info syscall.Stat_t
		if syscall.Stat(model, &info) == nil && info.Uid != 0 {
			_ = os.Lchown(path, int(info.Uid), int(info.Gid)) // some file systems have no owners
			return
		}
	}
}
