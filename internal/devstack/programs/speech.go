package programs

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
)

var (
	runtimeBuild = build{
		title:  "ONNX Runtime 1.24.2",
		folder: "onnxruntime-1.24.2",
		specs:  []string{"onnxruntime-cpp=1.24.2=*cpu"},
		file:   "lib/" + runtimeLibrary(),
	}
	fliteBuild = build{title: "Flite 2.3.0", folder: "flite-2.3.0", specs: []string{"flite==2.3.0"}, file: "bin/flite"}

	// The Go binding asks for version 24 of the C API, which later runtimes also serve.
	oldestRuntime = version{1, 24}
	// libonnxruntime.so.1.24.2, libonnxruntime.1.24.2.dylib
	runtimeName = regexp.MustCompile(`^libonnxruntime(?:\.so)?\.(\d+)\.(\d+)\.\d+(?:\.dylib)?$`)

	libraryDirs = []string{
		"/usr/local/lib", "/opt/homebrew/lib", "/usr/lib64", "/usr/lib",
		"/usr/lib/" + map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH] + "-linux-gnu",
	}
)

// SpeechPrograms are the paths that local speech needs. Exactly one of ESpeak and Flite is set.
type SpeechPrograms struct {
	Runtime string // The ONNX Runtime shared library.
	ESpeak  string // espeak-ng, when it is on the PATH.
	Flite   string // flite, otherwise.
}

// Speech finds or installs ONNX Runtime and a phonemiser.
func Speech(ctx context.Context, progress io.Writer) (SpeechPrograms, error) {
	library, err := Runtime(ctx, progress)
	if err != nil {
		return SpeechPrograms{}, err
	}
	if espeak, err := exec.LookPath("espeak-ng"); err == nil {
		return SpeechPrograms{Runtime: library, ESpeak: espeak}, nil
	}
	flite, err := Flite(ctx, progress)
	if err != nil {
		return SpeechPrograms{}, err
	}
	return SpeechPrograms{Runtime: library, Flite: flite}, nil
}

// Flite finds or installs flite, and returns its path.
func Flite(ctx context.Context, progress io.Writer) (string, error) {
	if path, err := exec.LookPath("flite"); err == nil && fliteBuild.installed() == "" {
		return path, nil
	}
	return fliteBuild.ensure(ctx, progress)
}

// Runtime finds or installs ONNX Runtime 1.24 or later, and returns the path of its shared library.
func Runtime(ctx context.Context, progress io.Writer) (string, error) {
	if path := runtimeBuild.installed(); path != "" {
		return path, nil
	}
	dirs := append(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), filepath.SplitList(os.Getenv("DYLD_LIBRARY_PATH"))...)
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" {
		dirs = append(dirs, filepath.Join(prefix, "lib"))
	}
	for _, dir := range append(dirs, libraryDirs...) {
		if !filepath.IsAbs(dir) {
			continue // Never load code from wherever we happen to be run.
		}
		entries, _ := os.ReadDir(dir) // Most of these folders do not exist.
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if v := findVersion(runtimeName, entry.Name()); v.major == oldestRuntime.major && v.atLeast(oldestRuntime) && isFile(path) {
				return path, nil
			}
		}
	}
	return runtimeBuild.ensure(ctx, progress)
}

func runtimeLibrary() string {
	if runtime.GOOS == "darwin" {
		return "libonnxruntime.dylib"
	}
	return "libonnxruntime.so"
}
