"""Why joining or signing in failed: a code, which templates/accounts/fields.html words."""


class Refused(Exception):
    def __init__(self, code: str, **values: int) -> None:
        super().__init__(code, values)
        self.code = code
        self.values = values
