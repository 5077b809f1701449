package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"
)

// minimumStopTimeout covers the longest graceful shutdown, 45 s, with a margin.
const minimumStopTimeout = 60 * time.Second

func readDeployFile(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("../../deploy", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// readUnitSetting returns the last value of key in solitaire.service, or "" if key is unset.
func readUnitSetting(t *testing.T, key string) string {
	t.Helper()
	value := ""
	for line := range strings.Lines(string(readDeployFile(t, "solitaire.service"))) {
		if suffix, found := strings.CutPrefix(strings.TrimSpace(line), key+"="); found {
			value = suffix
		}
	}
	return value
}

func assertStopTimeout(t *testing.T, setting, value string) {
	t.Helper()
	if actual, err := time.ParseDuration(value); err != nil || actual < minimumStopTimeout {
		t.Errorf("%s: expected a duration of at least %v, actual %q", setting, minimumStopTimeout, value)
	}
}

func TestCompose_GracePeriodCoversShutdown(t *testing.T) {
	var compose struct {
		Services map[string]struct {
			Environment     map[string]string `yaml:"environment"`
			StopGracePeriod string            `yaml:"stop_grace_period"`
		} `yaml:"services"`
	}
	if err := yaml.Unmarshal(readDeployFile(t, "cluster/compose.yaml"), &compose); err != nil {
		t.Fatal(err)
	}
	botCount := 0
	for name, service := range compose.Services {
		if _, isBot := service.Environment["DISCORD_TOKEN"]; isBot {
			botCount++
			assertStopTimeout(t, name+".stop_grace_period", service.StopGracePeriod)
		}
	}
	if botCount == 0 {
		t.Error("expected at least one service with DISCORD_TOKEN, actual 0")
	}
}

func TestServiceUnit_StopTimeoutCoversShutdown(t *testing.T) {
	value := readUnitSetting(t, "TimeoutStopSec")
	if regexp.MustCompile(`^\d+$`).MatchString(value) {
		value += "s" // systemd's default time unit
	}
	assertStopTimeout(t, "TimeoutStopSec", value)
}

func TestServiceUnit_AllowsExternalBackupDirectory(t *testing.T) {
	// DynamicUser=yes implies ProtectSystem=strict, which mounts /mnt and /var read-only.
	for key, expected := range map[string]string{"User": "solitaire", "DynamicUser": "", "ProtectSystem": "full"} {
		if actual := readUnitSetting(t, key); actual != expected {
			t.Errorf("%s: expected %q, actual %q", key, expected, actual)
		}
	}
}

// runAdminScript runs solitaire-admin with systemdRunStub as the body of systemd-run.
// The solitaire executable is sh, which runs shellCommand, and cd only records its argument.
func runAdminScript(t *testing.T, systemdRunStub, shellCommand string) (output string, exitCode int) {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("solitaire-admin needs Bash on the PATH")
	}
	stubDirectory := t.TempDir()
	stubPath := filepath.Join(stubDirectory, "stubs.bash")
	stubs := "cd() { export WORKING_DIRECTORY=$1; }\nsystemd-run() { " + systemdRunStub + "; }\n"
	if err := os.WriteFile(stubPath, []byte(stubs), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("/bin/sh", filepath.Join(stubDirectory, "solitaire")); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "../../deploy/solitaire-admin", "-c", shellCommand)
	command.Env = []string{"PATH=" + stubDirectory + ":" + os.Getenv("PATH"), "BASH_ENV=" + stubPath}
	combinedOutput, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return string(combinedOutput), command.ProcessState.ExitCode()
}

func TestAdminScript_PassesValuesFromSystemdUnchanged(t *testing.T) {
	for _, expected := range []string{"", "secret", ` "a" \b $c * =& `, "line 1\nline 2\n"} {
		// UID is read-only in Bash.
		actual, exitCode := runAdminScript(t, `printf '%s\0' UID=1 'PGPASSWORD=`+expected+`'`, `printf %s "${PGPASSWORD-unset}"; exit 78`)
		if actual != expected || exitCode != 78 {
			t.Errorf("expected output %q and exit code 78, actual %q and %d", expected, actual, exitCode)
		}
	}
}

func TestAdminScript_UsesServiceUnitSettings(t *testing.T) {
	output, _ := runAdminScript(t, `printf 'ARGUMENTS=%s\0' "$*"`, `echo " $ARGUMENTS cd=$WORKING_DIRECTORY "`)
	for key, prefix := range map[string]string{"User": "--uid=", "EnvironmentFile": "--property=EnvironmentFile=", "WorkingDirectory": "cd="} {
		if expected := " " + prefix + readUnitSetting(t, key) + " "; !strings.Contains(output, expected) {
			t.Errorf("%s: expected %q in the output, actual %q", key, expected, output)
		}
	}
}

func TestAdminScript_ExitsWithoutSecretsWhenSystemdRunFails(t *testing.T) {
	output, exitCode := runAdminScript(t, `printf 'PGPASSWORD=secret\0'; return 1`, "exit 0")
	if exitCode != 1 || !strings.Contains(output, "/etc/solitaire.env") || strings.Contains(output, "secret") {
		t.Errorf("expected exit code 1 and an error that names /etc/solitaire.env without PGPASSWORD's value, actual %d and %q", exitCode, output)
	}
}
