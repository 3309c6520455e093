from travelsite.core.errors import InputError


class AdvisedError(InputError):
    """Its message suits the admin too. Commands add the advice, which names their options."""

    def __init__(self, message: str, advice: str) -> None:
        super().__init__(message)
        self.advice = advice
