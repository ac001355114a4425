from django.urls import path

from annotation.labeling.api import campaigns, review, workbench

urlpatterns = [
    path("campaigns/", campaigns.Campaigns.as_view()),
    path("campaigns/<int:campaign>/", campaigns.CampaignDetail.as_view(), name="campaign"),
    path("campaigns/<int:campaign>/extend/", campaigns.Extend.as_view()),
    path("campaigns/<int:campaign>/guideline/", campaigns.CurrentGuideline.as_view()),
    path("campaigns/<int:campaign>/queue/", workbench.Queue.as_view()),
    path("campaigns/<int:campaign>/answers/", workbench.OwnAnswers.as_view()),
    path("campaigns/<int:campaign>/items/", review.Items.as_view()),
    path("campaigns/<int:campaign>/items/<int:item>/", workbench.OwnItem.as_view()),
    path("campaigns/<int:campaign>/items/<int:item>/posts/", workbench.ItemPosts.as_view(), name="item_posts"),
    path("campaigns/<int:campaign>/items/<int:item>/review/", review.Review.as_view()),
    path("campaigns/<int:campaign>/items/<int:item>/ruling/", review.Rule.as_view()),
    path("campaigns/<int:campaign>/items/<int:item>/gold/", review.Gold.as_view()),
]
