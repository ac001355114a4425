from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.entities.filters import EntityFilter
from annotation.labeling import campaigns, guidelines
from annotation.labeling.forms import GUIDELINE_LIMIT
from annotation.labeling.models import Campaign, CampaignState, Guideline, Item
from annotation.labeling.progress import TOTALS, progress_of
from annotation.labeling.views.campaigns import campaign_or_404
from annotation.projects.access import ProjectAPIView
from annotation.projects.models import Role
from annotation.rest import read_body, read_query

_SETTINGS = [
    "name",
    "kind",
    "preset",
    "overlap",
    "audit_share",
    "aggregation",
    "strategy",
    "adaptive",
    "posts_per_entity",
    "seed",
]
_FILTER_HELP = "The filters of the entity list; {} takes every entity."


class CampaignSerializer(serializers.ModelSerializer):
    progress = serializers.SerializerMethodField()

    class Meta:
        model = Campaign
        fields = ["id", *_SETTINGS, "state", "held_out", "progress", "created_at", "closed_at", "answers_hash"]

    def get_progress(self, campaign: Campaign) -> dict[str, int]:
        progress = progress_of(campaign)
        return {total: getattr(progress, total) for total in TOTALS}


class CampaignInput(serializers.ModelSerializer):
    """What is left out comes from the preset."""

    filter = serializers.DictField(default=dict, help_text=_FILTER_HELP)
    sample = serializers.IntegerField(required=False, min_value=1)
    practice = serializers.IntegerField(required=False, min_value=0, max_value=1000)
    checks = serializers.IntegerField(required=False, min_value=0, max_value=1000)
    guideline = serializers.CharField(required=False, max_length=GUIDELINE_LIMIT)

    class Meta:
        model = Campaign
        fields = [*_SETTINGS, "filter", "sample", "practice", "checks", "guideline"]
        extra_kwargs = {field: {"required": False} for field in _SETTINGS if field != "kind"}


class StateInput(serializers.Serializer):
    state = serializers.ChoiceField(CampaignState.choices, help_text="Closing freezes the report and is final.")


class ExtendInput(serializers.Serializer):
    filter = serializers.DictField(required=False, help_text=_FILTER_HELP)
    sample = serializers.IntegerField(required=False, min_value=1)
    overlap = serializers.IntegerField(required=False, min_value=1, max_value=20)


class GuidelineSerializer(serializers.ModelSerializer):
    html = serializers.SerializerMethodField()

    class Meta:
        model = Guideline
        fields = ["version", "text", "html", "created_at"]
        read_only_fields = ["version"]

    def get_html(self, guideline: Guideline) -> str:
        return guidelines.render(guideline.text)


class CampaignView(ProjectAPIView):
    read_role = Role.ANNOTATOR
    serializer_class: type[serializers.BaseSerializer] = CampaignSerializer

    def campaign(self, key: int) -> Campaign:
        return campaign_or_404(self.member, key)

    def item(self, campaign: int, key: int) -> Item:
        return get_object_or_404(self.campaign(campaign).items, pk=key)


class Campaigns(CampaignView):
    @extend_schema(operation_id="campaigns_list", responses=CampaignSerializer(many=True))
    def get(self, request: Request) -> Response:
        read_query(request)
        return self.page_of(self.project.campaigns.filter(desk=False).defer("frozen_report"))

    @extend_schema(request=CampaignInput, responses={201: CampaignSerializer})
    def post(self, request: Request) -> Response:
        values = read_body(request, CampaignInput)
        entities = EntityFilter(self.member, values.pop("filter")).strictly().entities()
        return self.one(campaigns.create_campaign(self.project, self.member.user, entities, **values), 201)


class CampaignDetail(CampaignView):
    def get(self, request: Request, campaign: int) -> Response:
        return self.one(self.campaign(campaign))

    @extend_schema(request=StateInput)
    def patch(self, request: Request, campaign: int) -> Response:
        """Pause, resume or close."""
        found = self.campaign(campaign)
        campaigns.change_state(self.member.user, found, read_body(request, StateInput)["state"])
        return self.one(found)


class Extend(CampaignView):
    @extend_schema(request=ExtendInput)
    def post(self, request: Request, campaign: int) -> Response:
        """Add the entities that `filter` chooses, raise the overlap, or both."""
        found, values = self.campaign(campaign), read_body(request, ExtendInput)
        adds = "filter" in values or "sample" in values
        entities = EntityFilter(self.member, values.pop("filter", {})).strictly().entities()
        campaigns.extend(self.member.user, found, entities if adds else entities.none(), **values)
        return self.one(found)


class CurrentGuideline(CampaignView):
    serializer_class = GuidelineSerializer

    def get(self, request: Request, campaign: int) -> Response:
        return self.one(guidelines.current(self.campaign(campaign)))

    def put(self, request: Request, campaign: int) -> Response:
        """Add a version."""
        found = self.campaign(campaign)
        return self.one(guidelines.revise(self.member.user, found, read_body(request, GuidelineSerializer)["text"]))
