"""A script that becomes Chromium, with bounded memory and without root's rights.

Playwright can set neither, so it starts this in the browser's place:

    python launcher.py FOLDER PROGRAM ARGUMENT...
"""

import os
import pwd
import resource
import sys
from pathlib import Path

_MEMORY_A_PROCESS = 1536 << 20


def main(folder: Path, command: list[str]) -> None:
    (folder / "pid").write_text(str(os.getpid()))
    home = folder / "home"
    home.mkdir(mode=0o700)
    if sys.platform == "linux":  # elsewhere the limit does not count mapped memory
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_A_PROCESS, _MEMORY_A_PROCESS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.nice(5)  # plain crawling goes first
    if os.geteuid() == 0:  # Chromium has no sandbox as root
        nobody = pwd.getpwnam("nobody")
        folder.chmod(0o711)
        os.chown(home, nobody.pw_uid, nobody.pw_gid)
        os.setgroups([])
        os.setgid(nobody.pw_gid)
        os.setuid(nobody.pw_uid)
    os.chdir(home)
    environment = {"HOME": str(home), "TMPDIR": str(home), "PATH": os.defpath}
    os.execve(command[0], [*command, f"--user-data-dir={home}/profile"], environment)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
