class InputError(Exception):
    """What the user gave cannot be used. The message names the file, the line and the cause."""
