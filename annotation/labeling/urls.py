from django.urls import path

from annotation.labeling.views import campaigns, review, workbench

app_name = "labeling"
urlpatterns = [
    path("campaigns/new/", campaigns.new, name="new"),
    path("campaigns/<int:campaign>/", campaigns.campaign, name="campaign"),
    path("campaigns/<int:campaign>/state/", campaigns.change_state, name="state"),
    path("campaigns/<int:campaign>/extend/", campaigns.extend, name="extend"),
    path("campaigns/<int:campaign>/guideline/", campaigns.guideline, name="guideline"),
    path("campaigns/<int:campaign>/label/", workbench.workbench, name="workbench"),
    path("items/<int:item>/", review.item, name="item"),
    path("items/<int:item>/ruling/", review.rule, name="rule"),
    path("items/<int:item>/gold/", review.gold, name="gold"),
]
