package main

import (
	"fmt"
	"runtime/debug"
)

// release is the version at the top of CHANGELOG.md. deploy/release reads this line.
const release = "0.3.0"

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return release
	}
	return release + commitSuffix(info.Settings)
}

// commitSuffix is "+5ad9378", or "+5ad9378.dirty" with uncommitted changes. Go
// records neither for "go run", outside a clone, or with -buildvcs=false.
func commitSuffix(settings []debug.BuildSetting) string {
	var commit, dirty string
	for _, setting := range settings {
		if setting.Key == "vcs.revision" {
			commit = fmt.Sprintf("+%.7s", setting.Value)
		} else if setting.Key == "vcs.modified" && setting.Value == "true" {
			dirty = ".dirty"
		}
	}
	return commit + dirty
}
