import gc
import os

from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver

from modeling.agreement import libraries
from webapp.lane import with_labelling_lane

libraries.use_statsmodels = False
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
application = with_labelling_lane(get_wsgi_application())
if connection.vendor == "sqlite":
    # The large cache is for imports. Here each of nine threads would fill one of its own.
    connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA cache_size=-1000"
# Importing the views now lets forked web processes share them and answer their first request at once.
get_resolver().check()
gc.freeze()  # The collector would otherwise walk all of that, again and again, in the middle of requests.
gc.set_threshold(10_000)  # A request's objects then die by themselves before the collector looks at them.
