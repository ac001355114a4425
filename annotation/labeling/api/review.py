"""The routes of adjudicators."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.labeling import adjudication
from annotation.labeling.api.campaigns import CampaignView
from annotation.labeling.forms import NOTE_LIMIT
from annotation.labeling.models import LABEL_LIMIT, Answer, Item, Purpose, Ruling
from annotation.labeling.views.campaigns import ITEM_LISTS
from annotation.projects.models import Role
from annotation.rest import read_body, read_query


class ItemSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="entity.name")
    verdict = serializers.SerializerMethodField(help_text="Given here once the item takes no more answers.")

    class Meta:
        model = Item
        fields = [
            "id",
            "entity",
            "name",
            "purpose",
            "audit",
            "open",
            "answer_count",
            "outcome",
            "verdict",
            "basis",
            "confidence",
            "flagged",
        ]

    def get_verdict(self, item: Item) -> str | None:
        return None if item.open else item.verdict or None


class RevisionSerializer(serializers.ModelSerializer):
    user = serializers.CharField()

    class Meta:
        model = Answer
        exclude = ["id", "item", "key"]


class RulingSerializer(serializers.ModelSerializer):
    user = serializers.CharField(read_only=True)
    label = serializers.CharField(max_length=LABEL_LIMIT, allow_blank=True, help_text="Empty to drop the item.")  # type: ignore[assignment]
    note = serializers.CharField(max_length=NOTE_LIMIT, allow_blank=True, default="")

    class Meta:
        model = Ruling
        fields = ["user", "label", "note", "created_at"]


class ReviewSerializer(ItemSerializer):
    answers = RevisionSerializer(many=True)
    rulings = RulingSerializer(many=True)

    class Meta:
        model = Item
        fields = [*ItemSerializer.Meta.fields, "gold", "gold_note", "answers", "rulings"]

    def get_verdict(self, item: Item) -> str | None:
        return item.verdict or None


class GoldInput(serializers.Serializer):
    purpose = serializers.ChoiceField(Purpose.choices)
    label = serializers.CharField(max_length=LABEL_LIMIT, default="")  # type: ignore[assignment]
    note = serializers.CharField(max_length=NOTE_LIMIT, allow_blank=True, default="")


class ItemQuery(serializers.Serializer):
    show = serializers.ChoiceField(list(ITEM_LISTS), default="all")


class ReviewView(CampaignView):
    read_role = write_role = Role.ADJUDICATOR
    serializer_class: type[serializers.BaseSerializer] = ReviewSerializer


class Items(ReviewView):
    serializer_class = ItemSerializer

    @extend_schema(operation_id="campaigns_items_list", parameters=[ItemQuery], responses=ItemSerializer(many=True))
    def get(self, request: Request, campaign: int) -> Response:
        items = self.campaign(campaign).items.filter(ITEM_LISTS[read_query(request, ItemQuery)["show"]][1])
        return self.page_of(items.select_related("entity").defer("shown"))


class Review(ReviewView):
    @extend_schema(request=None)
    def post(self, request: Request, campaign: int, item: int) -> Response:
        """See everyone's answers. After this, an answer of yours to the item no longer counts."""
        found = self.item(campaign, item)
        adjudication.reveal(self.member.user, found)
        return self.one(found)


class Rule(ReviewView):
    @extend_schema(request=RulingSerializer)
    def post(self, request: Request, campaign: int, item: int) -> Response:
        adjudication.rule(self.member.user, self.item(campaign, item), **read_body(request, RulingSerializer))
        return self.one(self.item(campaign, item))


class Gold(ReviewView):
    write_role = Role.ADMIN

    @extend_schema(request=GoldInput)
    def put(self, request: Request, campaign: int, item: int) -> Response:
        adjudication.set_gold(self.member.user, self.item(campaign, item), **read_body(request, GoldInput))
        return self.one(self.item(campaign, item))
