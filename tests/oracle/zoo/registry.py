"""The lists of right and wrong implementations, and the decorators that fill them."""

import pytest

RIGHT, WRONG, CONVENTIONAL = [], [], []


def right(task):
    def register(function):
        RIGHT.append(pytest.param(task, function, id=f"{task}-{function.__name__}"))
        return function

    return register


def wrong(task, mistake=""):
    """`mistake` is a part of the name that the oracle must give to the mistake."""

    def register(function):
        name = f"{task}-{function.__name__}"
        WRONG.append(pytest.param(task, function, mistake, id=name))
        return function

    return register


def follows(task, convention):
    """Register code that is right by another textbook's convention."""

    def register(function):
        name = f"{task}-{function.__name__}"
        CONVENTIONAL.append(pytest.param(task, function, convention, id=name))
        return function

    return register
