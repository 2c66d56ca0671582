"""Options that several commands share, handed to each as one value."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def bundle(name: str, build: Callable[..., Any], *parameters: click.Parameter) -> Decorator:
    """A decorator that adds the parameters to a command, and passes it `name=build(**their_values)`."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def bundled(**values: Any) -> Any:
            own = {str(each.name): values.pop(str(each.name)) for each in parameters}
            return command(**values, **{name: build(**own)})

        # click collects a function's parameters here, last first.
        vars(bundled)["__click_params__"] = [*vars(command).get("__click_params__", ()), *parameters[::-1]]
        return bundled

    return decorate
