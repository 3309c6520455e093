import json
import logging
from datetime import UTC, datetime


class JsonFormatter(logging.Formatter):
    """One JSON object a line, for log collectors."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "process": record.processName,
            "pid": record.process,
            "message": record.getMessage(),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry)


class BrokerOutage(logging.Filter):
    """Celery's scheduler logs a traceback for each message that the broker does not take."""

    def filter(self, record: logging.LogRecord) -> bool:
        if str(record.msg).startswith("Message Error") and isinstance(record.args, tuple):
            record.msg = "The broker did not take a message; the work waits for it: %s"
            record.args, record.exc_info = record.args[:1], None
            record.levelno, record.levelname = logging.WARNING, "WARNING"
        return True
