from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.projects.access import ProjectAPIView
from annotation.reports.current import report_of
from annotation.reports.downloads import FORMATS, download
from annotation.reports.wording import REASONS
from annotation.rest import read_query


class EstimateSerializer(serializers.Serializer):
    value = serializers.FloatField(allow_null=True, help_text="Null when it is undefined; see `reason`.")
    low = serializers.FloatField(required=False, help_text="The lower end of the 95% interval.")
    high = serializers.FloatField(required=False)
    se = serializers.FloatField(required=False, allow_null=True)
    library = serializers.CharField(required=False, allow_null=True, help_text="The package that computed the value.")
    reason = serializers.CharField(required=False)
    reason_code = serializers.ChoiceField(list(REASONS), required=False)
    items = serializers.IntegerField()
    answers = serializers.IntegerField()
    items_left_out = serializers.IntegerField()


def _rows(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.DictField(), help_text=help_text)


class ReportSerializer(serializers.Serializer):
    """The agreement report. A closed campaign gives the one that was stored when it closed."""

    format = serializers.IntegerField(help_text="The version of this layout.")
    built_at = serializers.DateTimeField()
    campaign = serializers.DictField()
    answers_hash = serializers.CharField(allow_null=True, help_text="Set once the campaign is closed.")
    clustered_by_entity = serializers.BooleanField()
    fleiss_kappa = EstimateSerializer()
    krippendorff_alpha = EstimateSerializer()
    gwet_ac1 = EstimateSerializer()
    percent_agreement = EstimateSerializer()
    categories = _rows("Each label's prevalence, kappa and specific agreement.")
    confused = _rows("The pairs of labels that meet on the most items.")
    coarse = serializers.DictField(allow_null=True, help_text="For types: the six fields above, on coarse types.")
    first_day = serializers.DictField(allow_null=True, help_text="For first days: found or never, and distances.")
    annotators = _rows("Progress, time, accuracy on gold items and estimated reliability.")
    cohen_kappa = _rows("An estimate for every two annotators.")
    kappa_without = _rows("Fleiss' kappa without each annotator.")
    annotators_not_compared = serializers.IntegerField(help_text="Only the busiest are in the two lists above.")
    answers = serializers.IntegerField()
    answers_left_out = serializers.DictField(child=serializers.IntegerField())
    items = serializers.DictField(child=serializers.IntegerField(), help_text="Regular items by outcome.")
    disputes = _rows("The first items in dispute. An open item's answers are withheld.")
    seconds = serializers.DictField(allow_null=True)
    audit = serializers.DictField(help_text="The four coefficients on the blind items alone.")
    assisted = serializers.DictField()
    sway = serializers.DictField(child=EstimateSerializer(), help_text="Assisted minus audit.")
    picked_items = serializers.IntegerField(help_text="Assisted items that a model chose, which `sway` leaves out.")
    periods = _rows("Kappa over time.")
    guidelines = _rows("Kappa by guideline version.")


class ReportView(ProjectAPIView):
    serializer_class = ReportSerializer

    def get(self, request: Request, campaign: int) -> Response:
        read_query(request)
        return Response(report_of(get_object_or_404(self.project.campaigns, pk=campaign)))


class ReportFileView(ProjectAPIView):
    @extend_schema(
        operation_id="campaigns_report_download",
        parameters=[OpenApiParameter("extension", str, "path", enum=list(FORMATS))],
        responses={(200, content_type): OpenApiTypes.STR for content_type, _write in FORMATS.values()},
    )
    def get(self, request: Request, campaign: int, extension: str) -> HttpResponse:
        """The report as CSV, a LaTeX table or one HTML file, each with its methods paragraph."""
        read_query(request)
        return download(get_object_or_404(self.project.campaigns, pk=campaign), extension)


urlpatterns = [
    path("campaigns/<int:campaign>/report/", ReportView.as_view()),
    path("campaigns/<int:campaign>/report.<slug:extension>", ReportFileView.as_view()),
]
