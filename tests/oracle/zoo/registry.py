"""The lists of right and wrong implementations, and the decorators that fill them."""

import pytest

RIGHT, WRONG, NAMED = [], [], []


def right(task):
    def register(function):
        RIGHT.append(pytest.param(task, function, id=f"{task}-{function.__name__}"))
        return function

    return register


def wrong(task, mistake=None):
    """`mistake` is a part of the name that the oracle must give to the mistake."""

    def register(function):
        name = f"{task}-{function.__name__}"
        WRONG.append(pytest.param(task, function, id=name))
        if mistake:
            NAMED.append(pytest.param(task, function, mistake, id=name))
        return function

    return register
