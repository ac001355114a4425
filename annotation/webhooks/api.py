from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.projects.access import ProjectAPIView
from annotation.projects.models import Role
from annotation.rest import NewestFirst, read_body, read_query
from annotation.webhooks import editing
from annotation.webhooks.models import Delivery, EventName, Webhook


class WebhookSerializer(serializers.ModelSerializer):
    events = serializers.ListField(child=serializers.ChoiceField(EventName.choices), min_length=1)

    class Meta:
        model = Webhook
        fields = ["id", "url", "events", "active", "failures", "created_at"]


class NewWebhookSerializer(WebhookSerializer):
    class Meta(WebhookSerializer.Meta):
        fields = [*WebhookSerializer.Meta.fields, "secret"]


class DeliverySerializer(serializers.ModelSerializer):
    class Meta:
        model = Delivery
        exclude = ["webhook"]


class WebhookView(ProjectAPIView):
    """Messages hold verdicts, and an address can be a secret, so only admins read these."""

    read_role = Role.ADMIN
    serializer_class: type[serializers.Serializer] = WebhookSerializer

    def find(self, webhook: int) -> Webhook:
        return get_object_or_404(self.project.webhooks, pk=webhook)


class Webhooks(WebhookView):
    @extend_schema(operation_id="webhooks_list", responses=WebhookSerializer(many=True))
    def get(self, request: Request) -> Response:
        read_query(request)
        return self.page_of(self.project.webhooks.all())

    @extend_schema(responses={201: NewWebhookSerializer})
    def post(self, request: Request) -> Response:
        """The reply holds the secret that signs the messages. It cannot be read again."""
        webhook = editing.add_webhook(self.member, **read_body(request, WebhookSerializer))
        return Response(NewWebhookSerializer(webhook).data, status=201)


class WebhookDetail(WebhookView):
    def get(self, request: Request, webhook: int) -> Response:
        return self.one(self.find(webhook))

    def patch(self, request: Request, webhook: int) -> Response:
        stored = self.find(webhook)
        values = read_body(request, WebhookSerializer, partial=True)
        return self.one(editing.change_webhook(self.member, stored, **values))

    def delete(self, request: Request, webhook: int) -> Response:
        editing.remove_webhook(self.member, self.find(webhook))
        return Response(status=204)


class Deliveries(WebhookView):
    serializer_class = DeliverySerializer
    pagination_class = NewestFirst

    @extend_schema(responses=DeliverySerializer(many=True))
    def get(self, request: Request, webhook: int) -> Response:
        stored = self.find(webhook)
        read_query(request)
        return self.page_of(stored.deliveries.all())

    @extend_schema(request=None, responses={202: DeliverySerializer})
    def post(self, request: Request, webhook: int) -> Response:
        """Send a test message, of the type `ping`."""
        return self.one(editing.send_test(self.find(webhook)), 202)


class Retry(WebhookView):
    serializer_class = DeliverySerializer

    @extend_schema(request=None, responses={202: DeliverySerializer})
    def post(self, request: Request, webhook: int, delivery: int) -> Response:
        """Send a message again, with the same `webhook-id`."""
        return self.one(editing.send_again(get_object_or_404(self.find(webhook).deliveries, pk=delivery)), 202)


urlpatterns = [
    path("webhooks/", Webhooks.as_view()),
    path("webhooks/<int:webhook>/", WebhookDetail.as_view()),
    path("webhooks/<int:webhook>/deliveries/", Deliveries.as_view()),
    path("webhooks/<int:webhook>/deliveries/<int:delivery>/retry/", Retry.as_view()),
]
