package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// probeSize is the step by which the database file grows. A full disk still takes an empty file.
const probeSize = 1 << 20

// probeDatabase leaves the file as it is, or missing. Its lock and its
// replacements are made beside it, so the directory must be writable too.
func probeDatabase(path string) error {
	if file, err := os.OpenFile(path, os.O_RDWR, 0); err == nil {
		file.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return probeDirectory(filepath.Dir(path))
}

// probeDirectory writes and removes a file in directory, or in the nearest one above it that exists.
func probeDirectory(directory string) error {
	_, err := os.Stat(directory)
	if parent := filepath.Dir(directory); errors.Is(err, fs.ErrNotExist) && parent != directory {
		return probeDirectory(parent)
	}
	if pathErr, failed := errors.AsType[*fs.PathError](writeProbeFile(directory)); failed {
		return fmt.Errorf("%s: %w", directory, pathErr.Err)
	}
	return nil
}

func writeProbeFile(directory string) error {
	file, err := os.CreateTemp(directory, ".solitaire-check-")
	if err != nil {
		return err
	}
	_, err = file.Write(make([]byte, probeSize))
	return errors.Join(err, file.Sync(), file.Close(), os.Remove(file.Name()))
}
