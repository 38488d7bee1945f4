"""Builds the stack's image: on the official base, or on stand-ins made from Debian's packages where none can be pulled.

The stand-ins install from wherever this machine does, since they are given its apt, pip and certificate settings.
"""

import ast
import os
import platform
import shutil
import ssl
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
IMAGE = "answer-evidence:test"
STAND_IN = "answer-evidence-stand-in"
PROXIES = ("http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
PIP_KEYS = ("index-url", "extra-index-url", "trusted-host", "proxy", "timeout", "default-timeout")


def run(*command, **options):
    """A command's output. If it fails, the error holds the end of what it printed."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "timeout": 1800} | options
    done = subprocess.run([str(part) for part in command], **options)
    if done.returncode:
        raise RuntimeError(f"{done.args} exited {done.returncode}:\n{(done.stdout or '')[-3000:]}{done.stderr[-3000:]}")
    return done.stdout


def engine_runs():
    return bool(shutil.which("docker")) and subprocess.run(["docker", "info"], capture_output=True).returncode == 0


def uses_stand_ins():
    """debootstrap needs root on Debian. Anywhere else, and with STACK_IMAGES=official, images are pulled."""
    if os.environ.get("STACK_IMAGES") == "official" or sys.platform != "linux":
        return False
    return os.geteuid() == 0 and platform.freedesktop_os_release()["ID"] == "debian"


def build():
    """Build what is missing or out of date, and give the variables that name the images to Compose."""
    if not uses_stand_ins():
        _build(IMAGE, ROOT)
        return {"IMAGE": IMAGE}
    if not run("docker", "images", "--quiet", f"{STAND_IN}:debian"):
        _import_debian()
    with ThreadPoolExecutor() as pool:
        servers = [pool.submit(_build_stand_in, name) for name in ("postgres", "redis")]
        _build(IMAGE, "--build-arg", f"PYTHON_IMAGE={_build_stand_in('python')}", ROOT)
        return {"IMAGE": IMAGE, "POSTGRES_IMAGE": servers[0].result(), "REDIS_IMAGE": servers[1].result()}


def _build(tag, *arguments, **options):
    proxies = [f"--build-arg={name}" for name in PROXIES if name in os.environ]
    network = ["--network=host"] if uses_stand_ins() else []  # The machine's mirror may be on its loopback.
    run("docker", "build", "--force-rm", "--tag", tag, *network, *proxies, *arguments, **options)
    return tag


def _build_stand_in(name):
    # One stage at a time: the classic builder would also build every stage before its target.
    stages = Path(__file__).with_name("stand-ins.Dockerfile").read_text().split("\n\n")
    return _build(f"{STAND_IN}:{name}", "-", input=next(stage for stage in stages if f" AS {name}\n" in stage))


def _import_debian():
    release = platform.freedesktop_os_release()["VERSION_CODENAME"]
    run("apt-get", "update")
    if not shutil.which("debootstrap"):
        run("apt-get", "install", "-y", "debootstrap")
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", f"Codename: {release}", "Origin: Debian")
    with tempfile.TemporaryDirectory(prefix="evidence-debian-") as scratch:
        root = Path(scratch, "root")
        run("debootstrap", "--variant=minbase", "--include=ca-certificates", release, root, mirrors.split()[0])
        _pass_settings(root)
        shutil.rmtree(root / "var/cache/apt")
        run("tar", "-C", root, "-cf", f"{scratch}/root.tar", ".")
        changes = ["--change", "ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive"]
        run("docker", "import", *changes, f"{scratch}/root.tar", f"{STAND_IN}:debian")


def _pass_settings(root):
    sources = run("apt-get", "indextargets", "--format", "deb $(REPO_URI) $(RELEASE) main", "Origin: Debian")
    apt = [line for line in run("apt-config", "dump", "Acquire").splitlines() if not line.endswith(' "";')]
    pip = {}
    for line in run(sys.executable, "-m", "pip", "config", "list").splitlines():
        name, _, value = line.partition("=")
        if (key := name.rpartition(".")[2]) in PIP_KEYS and (key not in pip or name.startswith(":env:")):
            pip[key] = " ".join(ast.literal_eval(value).split())
    trusted = Path(
        os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile or "/etc/ssl/certs/ca-certificates.crt"
    )
    files = {
        "etc/apt/sources.list": sorted(set(sources.splitlines())),
        "etc/apt/apt.conf.d/90machine": [line for line in apt if "IndexTargets" not in line],
        "etc/ssl/certs/ca-certificates.crt": [trusted.read_text()],
        "usr/local/share/ca-certificates/machine.crt": [trusted.read_text()],
        "etc/pip.conf": [
            "[global]",
            "cert = /etc/ssl/certs/ca-certificates.crt",
            *(f"{k} = {v}" for k, v in pip.items()),
        ],
        "etc/dpkg/dpkg.cfg.d/quick": ["force-unsafe-io", "path-exclude /usr/share/doc/*"],
    }
    for name, lines in files.items():
        (root / name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    print(build())
