"""The embedded broker: Kombu's filesystem transport, made safe for several processes.

Kombu's own lets a reader take a message that is still being written, and passes messages through
the system's temporary folder. Here a message appears, and is taken, by one atomic step.
"""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps, loads


class Channel(virtual.Channel):
    def _folder(self, queue: str) -> Path:
        folder = Path(self.connection.client.transport_options["folder"], queue)
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _messages(self, queue: str) -> list[Path]:
        return sorted(self._folder(queue).glob("*.msg"))

    def _put(self, queue: str, message: dict[str, Any], **options: Any) -> None:
        draft = self._folder(queue) / f"{time.time_ns()}-{uuid.uuid4().hex}.draft"
        try:
            draft.write_text(dumps(message))
            draft.rename(draft.with_suffix(".msg"))
        except OSError:
            draft.unlink(missing_ok=True)  # or they would pile up on a full disk
            raise

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._messages(queue):
            try:
                text = path.read_text()
                path.unlink()  # succeeds for one reader only
                return loads(text)
            except (FileNotFoundError, ValueError):
                continue  # taken by another worker, or cut short by a power failure
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))

    def _purge(self, queue: str) -> int:
        messages = self._messages(queue)
        for path in messages:
            path.unlink(missing_ok=True)
        return len(messages)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "filesystem"
