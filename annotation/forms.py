"""Form pieces that several pages share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.http import HttpRequest

from annotation.errors import RefusalError

LARGEST_INTEGER = 2**31 - 1


class DayInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")


class DayField(forms.DateField):
    widget = DayInput
    input_formats = ["%Y-%m-%d"]


def count_field(label: Any, *, minimum: int = 0, maximum: int = LARGEST_INTEGER, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=minimum, max_value=maximum, **options)


FormType = TypeVar("FormType", bound=forms.BaseForm)


def bind(request: HttpRequest, form_class: Callable[..., FormType], *args: Any, **kwargs: Any) -> FormType:
    """The form as it was posted, or empty on a GET."""
    posted: dict[str, Any] = {"data": request.POST, "files": request.FILES} if request.method == "POST" else {}
    return form_class(*args, **posted, **kwargs)


def valid_data(form: forms.BaseForm) -> dict[str, Any]:
    """The values of a form that has no page on which to show its errors."""
    if not form.is_valid():
        raise RefusalError(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data


@contextmanager
def refusals_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """Keeps what the user typed when the work is refused."""
    try:
        yield
    except RefusalError as refusal:
        form.add_error(None, str(refusal))
