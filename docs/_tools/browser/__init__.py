"""The Python that runs in the reader's browser. The page calls `answer` alone."""

import contextlib
import io
import json
import traceback
import warnings

from browser import exercise, playground, samples
from browser.library import YOURS

REQUESTS = {
    "check": exercise.check,
    "describe": playground.describe,
    "sample": samples.points,
    "draw": playground.draw,
}
MOST_PRINTED = 2000


class _Printed(io.StringIO):
    """Keep the start of what is printed; a loop may print without end."""

    def write(self, text: str) -> int:
        super().write(text[: max(MOST_PRINTED - self.tell(), 0)])
        return len(text)


def answer(name: str, arguments: str) -> str:
    """Serve a request in JSON. The reply has `printed`, and `value` or `error`."""
    with (
        contextlib.redirect_stdout(_Printed()) as printed,
        warnings.catch_warnings(action="ignore"),
    ):
        try:
            value = REQUESTS[name](**json.loads(arguments))
            return _reply(printed, value=value)
        except BaseException as error:
            return _reply(printed, error=_explain(error))


def _reply(printed: _Printed, **content: object) -> str:
    text = printed.getvalue() + "…" * (printed.tell() == MOST_PRINTED)
    return json.dumps({"printed": text, **content}, allow_nan=False)


def _explain(error: BaseException) -> str:
    """Return the error, below the last line of the reader's own code that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith(YOURS)][-1:]
    lines = [*traceback.format_list(own), *traceback.format_exception_only(error)]
    return "".join(lines).replace(YOURS, "").rstrip()
