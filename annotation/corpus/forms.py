from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

from annotation.corpus.imports.options import pairs_of
from annotation.corpus.imports.preview import CONTENTS, Preview
from annotation.corpus.tree import Tree
from annotation.errors import RefusalError
from annotation.formats.choosing import TABLE
from annotation.labeling.models import KindName
from modeling.tree import COARSE

_LISTED_HEADINGS = 500
# For the fields whose names do not say it.
_FIELD_HELP = {
    "clock": _("The time of day, if it has its own column."),
    "as_of": _("The cut-off day."),
    "post": _("The id of a single post."),
    "kind": _("Rows for another question are left out."),
    "counted": _("Rows that say no are left out."),
}


@cache
def time_zones() -> list[tuple[str, str]]:
    return [("", "UTC"), *((zone, zone) for zone in sorted(available_timezones()))]


class UploadForm(forms.Form):
    what = forms.ChoiceField(
        label=_("The file holds"),
        choices=[("posts", _("Posts")), ("entities", _("Entities")), ("types", _("Types")), ("answers", _("Answers"))],
    )
    file = forms.FileField(label=_("File"), help_text=_("CSV, TSV, xlsx or JSON; plain, gzip, zstd or zip."))


class ReadingForm(forms.Form):
    """How to read an uploaded file. A column's value is its heading after "=", so that "=" alone can mean none."""

    format = forms.ChoiceField(label=_("Format"), required=False)
    encoding = forms.ChoiceField(
        label=_("Encoding"),
        required=False,
        choices=[
            ("", "UTF-8"),
            ("utf-16", "UTF-16"),
            ("cp932", "Shift_JIS"),
            ("euc-jp", "EUC-JP"),
            ("cp1252", "Windows-1252"),
        ],
    )
    timezone = forms.ChoiceField(label=_("Time zone"), required=False, choices=time_zones)
    date_order = forms.ChoiceField(
        label=_("Date order"),
        required=False,
        choices=[
            ("", _("Not set")),
            ("day-first", _("Day first")),
            ("month-first", _("Month first")),
            ("year-first", _("Year first")),
        ],
    )
    question = forms.ChoiceField(label=_("Question"), required=False, choices=[("", _("Not set")), *KindName.choices])
    campaign = forms.CharField(
        label=_("Campaign"), required=False, max_length=200, help_text=_("Files under one name are joined.")
    )
    labels = forms.CharField(
        label=_("What labels mean"),
        required=False,
        widget=forms.Textarea(attrs={"rows": 2, "placeholder": "new=emerging"}),
        help_text=_("One on each line."),
    )

    def __init__(self, what: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        content = CONTENTS[what]
        self._columns = content.columns
        known = [(name, each.title) for name, each in content.formats.items()]
        self._formats = {"": _("Automatic"), TABLE: _("A table"), **dict(known)}
        self.fields["format"].choices = self._formats  # type: ignore[attr-defined]
        unused = ([] if known else ["format"]) + ([] if what == "answers" else ["question", "campaign", "labels"])
        for name in unused + (["timezone", "date_order"] if what == "types" else []):
            del self.fields[name]
        self.settings = [self[name] for name in self.fields]
        for field in content.columns.fields:
            self.fields[f"column_{field}"] = forms.CharField(
                label=field, required=False, widget=forms.Select, help_text=_FIELD_HELP.get(field, "")
            )

    def clean_labels(self) -> dict[str, str]:
        try:
            return pairs_of(self.cleaned_data["labels"].splitlines())
        except RefusalError as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def options(self) -> dict[str, Any]:
        """The values that are valid, as an import takes them."""
        self.is_valid()
        values = dict(self.cleaned_data)
        chosen = {field: values.pop(f"column_{field}", "") for field in self._columns.fields}
        return values | {"columns": {field: heading[1:] for field, heading in chosen.items() if heading}}

    def column_fields(self, found: Preview) -> list[forms.BoundField]:
        """A menu of the file's headings for each field. Its first entry says what is chosen unasked."""
        usual = self._columns.locate(found.headings)
        headings = [(f"={heading}", heading) for heading in found.headings[:_LISTED_HEADINGS]]
        for field in self._columns.fields:
            automatic = _("Found: %s") % usual[field] if field in usual else _("Not found")
            unused = [("=", _("Do not use"))] if field in usual and field not in self._columns.required else []
            self.fields[f"column_{field}"].widget.choices = [("", automatic), *unused, *headings]
        return [self[f"column_{field}"] for field in self._columns.fields] if headings else []

    def format_title(self, found: Preview) -> Any:
        return self._formats[found.format] if found.format else ""


class TypeForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)
    coarse = forms.ChoiceField(label=_("Coarse type"))
    description = forms.CharField(
        label=_("Description"),
        max_length=2000,
        required=False,
        help_text=_("One line on what such a thing is. It is enough for the model to start predicting the type."),
    )

    def __init__(self, tree: Tree, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = dict.fromkeys([*(entity_type.coarse for entity_type in tree), *COARSE])
        self.fields["coarse"].choices = [(name, tree.label(name)) for name in names]  # type: ignore[attr-defined]
