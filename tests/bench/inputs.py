"""Records the benchmark's inputs from real programs, once, into a folder."""
import os
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

WORKLOADS = Path(__file__).resolve().parent / "workloads"
Word = str | Path | int | float
PYTHON: list[Word] = ["python3-dbg", WORKLOADS / "documents.py"]


class Inputs:
    """Each method records the input of its name, `scale` times the usual size."""

    def __init__(self, folder: Path, build: Path, scale: float) -> None:
        self.folder, self.build, self.scale = folder, build, scale
        self.perf_cache = folder / "perf-cache"  # in place of ~/.debug

    def get(self, name: str) -> Path:
        path, done = self.folder / name, self.folder / f".{name}.done"
        if not done.exists():
            print(f"Recording {name}", flush=True)
            record: Callable[[Path], None] = getattr(self, name.replace("-", "_"))
            record(path)
            done.touch()
        return path

    def run(self, *command: Word, into: Path | None = None, **environment: str) -> None:
        with open(into or os.devnull, "wb") as output:
            done = subprocess.run([str(word) for word in command], cwd=self.folder, stdout=output,
                                  stderr=subprocess.PIPE, env=os.environ | environment)
        if done.returncode != 0:
            raise RuntimeError(f"{command[0]} failed: {done.stderr.decode(errors='replace')}")

    def perf(self, path: Path, *arguments: Word) -> None:
        self.run("perf", "--buildid-dir", self.perf_cache, "record", "-q", "-m", "4096",
                 "-e", "cpu-clock", "-o", path, *arguments)

    def times(self, count: int) -> int:
        return round(count * self.scale)

    def index(self, path: Path) -> None:
        self.run("g++", "-std=c++17", "-O2", "-g", "-fno-omit-frame-pointer", "-pthread",
                 WORKLOADS / "index.cpp", "-o", path)

    def tiles(self, path: Path) -> None:
        self.run("g++", "-O2", "-g", "-I/usr/include/opencv4", WORKLOADS / "tiles.cpp", "-o", path,
                 "-lopencv_core", "-lopencv_imgproc")

    def python_dwarf(self, path: Path) -> None:
        self.perf(path, "-F", 8000, "--call-graph", "dwarf", *PYTHON, 10**9,
                  6.1 * self.scale)

    def cpp_dwarf(self, path: Path) -> None:
        self.perf(path, "-F", 8000, "--call-graph", "dwarf", self.get("index"), 8.7 * self.scale)

    def cpp_fp(self, path: Path) -> None:
        self.perf(path, "-c", 40000, "-g", self.get("index"), 60 * self.scale)

    def small(self, path: Path) -> None:
        self.perf(path, "-F", 1000, "-g", self.get("index"), 0.5)

    def parallel_build(self, path: Path) -> None:
        compile_one = "echo 'int f{} (int x) { return x * {}; }' | gcc -O2 -x c -c -o /dev/null -"
        self.perf(path, "-a", "-F", 8000, "-g", "sh", "-c",
                  f'seq {self.times(1000)} | xargs -P 4 -I {{}} sh -c "{compile_one}"')

    def large_program(self, path: Path) -> None:
        """The same unit linked in many times gives hundreds of megabytes of DWARF."""
        unit = self.folder / "unit.o"
        self.run("g++", "-std=c++17", "-O2", "-g", "-c", WORKLOADS / "index.cpp", "-o", unit)
        self.run("g++", "-pthread", "-Wl,--allow-multiple-definition", "-o", path, *[unit] * 80)

    def large_dwarf(self, path: Path) -> None:
        self.perf(path, "-F", 4000, "--call-graph", "dwarf", self.get("large-program"), 2)

    def perf_script(self, path: Path) -> None:
        source = self.folder / "script.data"
        self.perf(source, "-c", 40000, "-g", self.get("index"), 10.4 * self.scale)
        self.run("perf", "script", "--no-inline", "-i", source, into=path)

    def callgrind(self, path: Path) -> None:
        self.run("valgrind", "--tool=callgrind", "--dump-instr=yes", "--cache-sim=yes",
                 "--separate-callers=6", f"--callgrind-out-file={path}", *PYTHON, 1, 10**9)

    def heaptrack(self, path: Path) -> None:
        self.run("heaptrack", "-o", path, *PYTHON, self.times(60), 10**9, PYTHONMALLOC="malloc")
        path.unlink(missing_ok=True)
        path.symlink_to(path.name + ".zst")

    def dhat(self, path: Path) -> None:
        self.run("valgrind", "--tool=dhat", "--num-callers=100", f"--dhat-out-file={path}",
                 *PYTHON, 1, 10**9, PYTHONMALLOC="malloc")

    def firefox(self, path: Path) -> None:
        self.run("samply", "import", "--save-only", "--no-open", "-o", path, self.get("cpp-fp"))

    def xdebug(self, path: Path) -> None:
        self.run("php", "-d", "xdebug.mode=profile", "-d", "xdebug.use_compression=0",
                 "-d", f"xdebug.output_dir={self.folder}",
                 "-d", f"xdebug.profiler_output_name={path.name}",
                 WORKLOADS / "parser.php", self.times(3500))

    def opencv(self, path: Path) -> None:
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir()
        self.run(self.get("tiles"), self.times(320), OPENCV_TRACE="1",
                 OPENCV_TRACE_DEPTH_OPENCV="0", OPENCV_TRACE_MAX_CHILDREN="1000000",
                 OPENCV_TRACE_LOCATION=str(path / "OpenCVTrace"))

    def frames(self, path: Path) -> None:
        saved = path.with_suffix(".isotherm")
        self.run(self.build / "src/cli/isotherm-cli", "record", "-F", 25000, "--stack-size", 8192,
                 "-o", saved, "--", self.get("tiles"), self.times(5500), 4096)
        saved.rename(path)

    def clang_trace(self, path: Path) -> None:
        self.run("clang++", "-std=c++17", "-O2", "-ftime-trace", "-ftime-trace-granularity=0", "-c",
                 WORKLOADS / "index.cpp", "-o", "traced.o")
        (self.folder / "traced.json").rename(path)

    def cpuprofile(self, path: Path) -> None:
        self.run("node", "--cpu-prof", "--cpu-prof-interval=50", f"--cpu-prof-name={path.name}",
                 WORKLOADS / "formulas.js", 5 * self.scale)

    def export(self, path: Path, kind: str, source: str = "python-dwarf") -> None:
        self.run(self.build / "src/cli/isotherm-cli", "export", self.get(source),
                 "--to", kind, "-o", path)

    def folded(self, path: Path) -> None:
        self.export(path, "folded", "cpp-fp")

    def pprof(self, path: Path) -> None:
        self.export(path, "pprof")

    def saved(self, path: Path) -> None:
        self.export(path, "isotherm")

    def extreme(self, path: Path) -> None:
        self.run(self.build / "tests/bench/extreme", path)
