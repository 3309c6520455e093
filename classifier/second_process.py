"""Run one learner on the stored labels in a process of its own, to use a second core.

The process is started afresh: a fork could inherit a lock from one of a worker's threads.
"""

import io
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from classifier.examples import Learned


@contextmanager
def first_learner_aside(method: str) -> Iterator[Callable[[], Learned]]:
    """Gives a function that waits for what the method's first learner has learned."""
    paths = [str(Path(__file__).parent.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "OMP_NUM_THREADS": "1"}
    command = [sys.executable, "-P", "-m", __name__, method]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as process:

        def result() -> Learned:
            packed, _ = process.communicate()
            if process.returncode:
                raise ChildProcessError(f"training ended with status {process.returncode}")
            with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
                return dict(arrays)

        try:
            yield result
        finally:
            process.kill()


def _main(method: str) -> None:
    import django

    django.setup()
    from classifier.labelled import stored_corpus
    from classifier.methods.registry import METHODS
    from classifier.tagging import background

    packed = io.BytesIO()
    learned = METHODS[method].learners[0].train(background(), stored_corpus())
    np.savez(packed, allow_pickle=False, **learned)
    sys.stdout.buffer.write(packed.getvalue())


if __name__ == "__main__":
    _main(sys.argv[1])
