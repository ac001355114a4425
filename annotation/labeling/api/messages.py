"""What the workbench and the server say to each other."""

from rest_framework import serializers

from annotation.corpus.api import ShownPostSerializer
from annotation.labeling.forms import NOTE_LIMIT
from annotation.labeling.models import LABEL_LIMIT, Assignment, Move, SkipReason
from annotation.labeling.queue import LEASE_LIMIT
from modeling.data import BAG_LIMIT

BATCH_LIMIT = 100


def _key(**options: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**53, **options)  # type: ignore[arg-type]


class SubmissionSerializer(serializers.Serializer):
    key = serializers.CharField(max_length=64, help_text="Unique, such as a UUID. Sending it again writes nothing.")
    item = _key()
    revision = serializers.IntegerField(required=False, min_value=0, help_text="The item's `revision`; 0 at first.")
    move = serializers.ChoiceField(Move.choices, required=False)
    label = serializers.CharField(required=False, allow_blank=True, max_length=LABEL_LIMIT)  # type: ignore[assignment]
    marked = serializers.ListField(child=_key(), required=False, max_length=BAG_LIMIT)
    read = serializers.ListField(
        child=serializers.DateField(),
        required=False,
        max_length=20_000,
        help_text="The days of a timeline that were opened.",
    )
    skip_reason = serializers.ChoiceField(SkipReason.choices, required=False)
    note = serializers.CharField(required=False, allow_blank=True, max_length=NOTE_LIMIT)
    flag = serializers.BooleanField(required=False, help_text="Ask the adjudicator to look.")
    guideline_version = serializers.IntegerField(required=False, min_value=1)
    seconds = serializers.FloatField(required=False, min_value=0, max_value=86_400)


class ReceiptSerializer(serializers.Serializer):
    key = serializers.CharField()
    item = serializers.IntegerField()
    revision = serializers.IntegerField(required=False)
    late = serializers.BooleanField(required=False, help_text="It is kept, but does not count.")
    feedback = serializers.DictField(
        required=False, allow_null=True, help_text="On a practice item: correct, label, note."
    )
    error = serializers.DictField(required=False, help_text="In a batch, why this answer was refused: code, message.")


class ServedItemSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    name = serializers.CharField()
    aliases = serializers.ListField(child=serializers.CharField())
    blind = serializers.BooleanField()
    practice = serializers.BooleanField()
    second_round = serializers.BooleanField(help_text="You answered before, and the other assessor differed.")
    order = serializers.CharField(help_text="ranked or date")
    suggestions = serializers.ListField(child=serializers.DictField(), help_text='[{"label", "p"}], best first.')
    revision = serializers.IntegerField()
    answer = serializers.DictField(allow_null=True, help_text="Your latest revision.")
    posts = ShownPostSerializer(many=True)
    cutoff = serializers.DateField(required=False)
    days = serializers.ListField(required=False, help_text="First day: [day, posts] pairs.")
    day = serializers.DateField(required=False, help_text="First day: the day of `posts`.")
    challengers = ShownPostSerializer(
        many=True, required=False, help_text="First day: posts that may overturn the suggestion."
    )
    similar = serializers.ListField(required=False, help_text="Notability: similar knowledge-base entries.")
    sense = serializers.DictField(required=False, help_text="First day: the type and description to look for.")


class TurnSerializer(serializers.Serializer):
    answers = serializers.ListField(
        child=serializers.DictField(), default=list, max_length=BATCH_LIMIT, help_text="Each as for POST answers/."
    )
    count = serializers.IntegerField(
        default=1, min_value=0, max_value=LEASE_LIMIT, help_text="Leases to hold; 0 gives all back."
    )
    have = serializers.ListField(
        child=_key(), default=list, max_length=LEASE_LIMIT, help_text="Items not to send again."
    )
    username = serializers.CharField(required=False, help_text="Refuse the request if it is made as someone else.")


class HandSerializer(serializers.Serializer):
    receipts = ReceiptSerializer(many=True)
    items = ServedItemSerializer(many=True)
    held = serializers.ListField(child=serializers.IntegerField())
    state = serializers.CharField()
    guideline_version = serializers.IntegerField()
    waiting = serializers.BooleanField(help_text="Nothing is held, but items may still come free.")


class OwnAnswerSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="item.entity.name")
    label = serializers.CharField(source="latest.label")  # type: ignore[assignment]
    flag = serializers.BooleanField(source="latest.flag")
    revision = serializers.IntegerField(source="latest.revision")
    created_at = serializers.DateTimeField(source="latest.created_at")

    class Meta:
        model = Assignment
        fields = ["item", "name", "standing", "label", "flag", "revision", "created_at"]
