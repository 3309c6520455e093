from django.urls import path, re_path
from django.views.generic import TemplateView

from catalog.api.reference import reference
from catalog.api.root import api, unknown_path
from catalog.views import details, files, overviews, results, site_suggestions, stays

_ENTRY = r"(?P<number>[0-9]{1,15})/(?:(?P<slug>[^/]+)/)?$"

app_name = "catalog"
urlpatterns = [
    path("", overviews.home, name="home"),
    path("search/", results.results, name="search"),
    path("map/", results.results, {"route": "map"}, name="map"),
    path("themes/", results.theme_links, name="themes"),
    re_path(f"^tours/{_ENTRY}", details.tour, name="tour"),
    re_path(f"^operators/{_ENTRY}", details.operator, name="operator"),
    path("types/<slug:slug>/", overviews.tour_type, name="type"),
    path("places/", overviews.places, name="places"),
    re_path(r"^places/(?P<path>\w{1,5}(?:/[-\w]{1,90})?)/$", overviews.place, name="place"),
    path("stay/", stays.where_to_stay, name="stay"),
    path("suggest/", site_suggestions.suggest, name="suggest"),
    path("about/", TemplateView.as_view(template_name="catalog/about.html"), name="about"),
    re_path(r"^thumbnails/(?P<key>[0-9a-f]{32})\.webp$", files.thumbnail, name="thumbnail"),
    path("api/", reference, name="api"),
    path("api/v1/", api.urls),
    re_path(r"^api/v1/.", unknown_path),
    path("robots.txt", files.robots),
    path("sitemap.xml", files.sitemaps, name="sitemaps"),
    re_path(
        r"^sitemap-(?P<section>pages|operators|tours)-(?P<part>[0-9]{1,10})\.xml$",
        files.sitemap,
        name="sitemap",
    ),
]
